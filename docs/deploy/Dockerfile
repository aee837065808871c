# From the top of the checkout: docker build -f docs/deploy/Dockerfile -t proteus .
FROM python:3.15-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE .ci/constraints.txt ./
COPY personalizer personalizer
COPY proxy_addons proxy_addons
COPY visitor_models visitor_models
ARG EXTRAS=postgres
RUN python -m venv /opt/proteus && /opt/proteus/bin/pip install --no-cache-dir --constraint constraints.txt ".[$EXTRAS]"

FROM python:3.15-slim
RUN useradd --system --home-dir /data proteus && install -d -o proteus -m 700 /data
COPY --from=build /opt/proteus /opt/proteus
ENV PATH=/opt/proteus/bin:$PATH PROTEUS_HOME=/data
USER proteus
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8080/health', timeout=5)"]
ENTRYPOINT ["proteus"]
CMD ["serve"]
