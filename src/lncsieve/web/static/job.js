import { byId, copy, counted, moment, request, showError, thousands } from "./common.js";
import { showTable } from "./table.js";

const api = `/api/jobs/${byId("job").dataset.id}`;
const LONGEST_PAUSE_MS = 1000;

async function watch(pause = 50) {
  try {
    const job = await request(api);
    const ended = job.state === "done" || job.state === "failed";
    byId("waiting").hidden = ended;
    showError(job.error && `The job failed: ${job.error}`);
    if (job.summary) showResults(job);
    if (ended) return;
    showProgress(job);
  } catch (error) {
    // Jobs outlive a restart of the server, so only a missing job ends the wait.
    const missing = error.status === 404;
    showError(missing ? error.message : `${error.message} Trying again…`);
    byId("waiting").hidden = missing;
    if (missing) return;
  }
  setTimeout(watch, pause, Math.min(1.5 * pause, LONGEST_PAUSE_MS));
}

function showProgress({ state, progress, jobs_ahead: ahead }) {
  const queued = ahead ? `Waiting behind ${counted(ahead, "job")}` : "Starting";
  const running = progress ? `Running: ${Math.floor(100 * progress)}%` : "Running";
  byId("state").textContent = state === "queued" ? queued : running;
  const bar = document.querySelector("progress");
  if (progress) bar.value = progress;
  else bar.removeAttribute("value");
}

function showResults({ name, transcripts, expires, summary }) {
  for (const tile of byId("tiles").children) {
    const count = tile.value ? (summary.labels[tile.value] ?? 0) : transcripts;
    tile.firstChild.textContent = thousands(count);
    tile.hidden = !count && ["uncertain", "unscored"].includes(tile.value);
  }
  for (const link of byId("downloads").children) {
    link.hidden = !summary.downloads.includes(link.dataset.name);
  }
  const messages = summary.messages.map((message) => message.replace(`${name}: `, "Strand: "));
  byId("messages").textContent = messages.join(" ");
  Object.assign(byId("expiry"), { textContent: `kept until ${moment(expires)}`, hidden: false });
  byId("results").hidden = false;
  showTable(api);
}

byId("copy-link").onclick = ({ target }) => copy(target, location.href);
byId("delete").onclick = () => {
  if (!confirm("Erase this job's sequences and results?")) return;
  request(api, { method: "DELETE" }).then(
    () => location.replace("/"),
    (error) => showError(error.message),
  );
};
watch();
