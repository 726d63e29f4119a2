// The host has the box to type in.
import { tellTheAgent } from "./api.js";
import { t } from "./words.js";

export const askAbout = ({ title, id }) => tellTheAgent(`${t("tellMe")}: ${title} (${id})`);
