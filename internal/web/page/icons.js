import { h } from "./dom.js";

/** @type {Record<string, string>} */
const paths = {
  overview: "M12 3l8 3v6c0 4.5-3.2 7.8-8 9-4.8-1.2-8-4.5-8-9V6z",
  safe: "M12 3l8 3v6c0 4.5-3.2 7.8-8 9-4.8-1.2-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  timeline: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  files: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4",
  skills: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  grants: "M8 11a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM11.2 12.3L20 3.5M16.5 7l3 3",
  paths: "M5 4a2 2 0 100 4 2 2 0 000-4zM19 16a2 2 0 100 4 2 2 0 000-4zM7 6h8a3 3 0 010 6H9a3 3 0 000 6h8",
  action: "M13 3L5 13.5h6L10 21l9-11h-6z",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8zM4.5 20c.8-3.5 3.6-5 7.5-5s6.7 1.5 7.5 5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
  pause: "M9 5v14M15 5v14",
  play: "M8 5l11 7-11 7z",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l4.5 4.5",
  chevron: "M9 6l6 6-6 6",
  arrow: "M4 12h16M14 6l6 6-6 6",
  close: "M6 6l12 12M18 6L6 18",
};

/** @param {string} name */
export const icon = (name) => h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true, class: `icon-${name}` }, h("path", { d: paths[name] }));
