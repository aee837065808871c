// The script for a phone, on a page that was made only for desktops.

import { reflow } from "./apply.js";
import "./editing.js";
import { startReflow } from "./reflow.js";

Object.assign(reflow, startReflow());
