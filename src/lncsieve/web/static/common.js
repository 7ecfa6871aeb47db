// Users' text only ever reaches the page as text nodes, through `element` or `textContent`.

const RECENT_KEY = "lncsieve-jobs";
const RECENT_JOBS = 10;

export const byId = (id) => document.getElementById(id);
export const thousands = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const UNREACHABLE = "The server cannot be reached.";

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** The API's reply. An error has the HTTP `status`, unless the server gave none. */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  const error = new Error(reply?.detail ?? `The server answered ${response.status}.`);
  throw Object.assign(error, { status: response.status });
}

export function showError(message) {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
}

// The server lists nobody's jobs, so each browser remembers its own.
export function recentJobs() {
  try {
    return JSON.parse(localStorage.getItem(RECENT_KEY)) ?? [];
  } catch {
    return [];
  }
}

export function setRecentJobs(ids) {
  try {
    localStorage.setItem(RECENT_KEY, JSON.stringify(ids.slice(0, RECENT_JOBS)));
  } catch {
    // The browser blocks storage; the job's address still works.
  }
}

export async function copy(button, text) {
  // Browsers offer the clipboard only on loopback and over HTTPS.
  if (!navigator.clipboard) return void prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}
