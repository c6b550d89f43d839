// The script of every worker.

import { expose } from "comlink";
import { init } from "../../package/index.js";
import * as downloads from "./downloads.js";
import * as gallery from "./gallery.js";
import { missingFiles, openRules } from "./opened.js";
import * as stage from "./stage.js";

const api = { init, openRules, missingFiles, ...stage, ...gallery, ...downloads };

export type Api = typeof api;

expose(api);
