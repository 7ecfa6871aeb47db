import {
  UNREACHABLE, byId, counted, element, moment, recentJobs, request, setRecentJobs, showError, thousands,
} from "./common.js";

const form = byId("submission");
const dropZone = byId("drop-zone");
let chosenFile = null;
let textName = "pasted sequences";

function choose(file) {
  chosenFile = file ?? null;
  byId("file").value = "";
  byId("sequences").hidden = Boolean(file);
  byId("chosen").hidden = !file;
  showError("");
  if (!file) return;
  byId("chosen-name").textContent = file.name;
  byId("chosen-size").textContent = `${thousands(Math.ceil(file.size / 1000))} kB`;
}

async function loadExample() {
  byId("sequences").value = await (await fetch("/api/example")).text();
  textName = "simulated example";
  choose(null);
}

function formBody() {
  const text = byId("sequences").value;
  if (!chosenFile && !text.trim()) throw new Error("Paste sequences, or choose a file.");
  const file = chosenFile ?? new File([text], textName);
  const limit = Number(form.dataset.uploadMegabytes);
  if (file.size > limit * 1e6) {
    throw new Error(
      `${file.name} is over ${thousands(limit)} MB, this server's limit; ` +
        "split the file, or run lncsieve predict on it",
    );
  }
  const body = new FormData();
  for (const [name, value] of new FormData(form)) if (value) body.append(name, value);
  if (!body.has("model")) throw new Error("Choose at least one model.");
  body.append("file", file);
  return body;
}

// Unlike fetch, XMLHttpRequest reports an upload's progress.
function upload(body) {
  return new Promise((resolve, reject) => {
    const post = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    post.upload.onprogress = ({ loaded, total }) => {
      byId("submit").textContent =
        loaded < total ? `Uploading… ${Math.floor((100 * loaded) / total)}%` : "Checking…";
    };
    post.onload = () =>
      post.status === 202
        ? resolve(post.response)
        : reject(new Error(post.response?.detail ?? `The server answered ${post.status}.`));
    post.onerror = () => reject(new Error(UNREACHABLE));
    post.open("POST", "/api/jobs");
    post.send(body);
  });
}

async function submit(event) {
  event.preventDefault();
  showError("");
  byId("submit").disabled = true;
  try {
    const job = await upload(formBody());
    setRecentJobs([job.id, ...recentJobs()]);
    location.assign(`/jobs/${job.id}`);
  } catch (error) {
    showError(error.message);
    resetButton();
  }
}

function resetButton() {
  Object.assign(byId("submit"), { disabled: false, textContent: "Predict" });
}

function offerCombining() {
  const single = new FormData(form).getAll("model").length < 2;
  byId("combine").hidden = form.elements.combine.disabled = single;
  const first = form.querySelector("[name=model]:checked");
  if (first) form.elements.combine.options[0].text = `${first.value} does`;
}

async function listRecentJobs() {
  const replies = await Promise.allSettled(recentJobs().map((id) => request(`/api/jobs/${id}`)));
  const items = replies.flatMap(({ value: job }) => {
    if (!job) return [];
    const facts = [counted(job.transcripts, "transcript"), moment(job.submitted), job.state];
    const link = element("a", { href: `/jobs/${job.id}` }, job.name);
    return element("li", { className: "bar" }, link, element("span", { className: "hint" }, facts.join(" · ")));
  });
  byId("recent").replaceChildren(...items);
}

form.onsubmit = submit;
form.onchange = offerCombining;
byId("example").onclick = () => loadExample().catch(() => showError(UNREACHABLE));
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => choose(target.files[0]);
byId("remove").onclick = () => choose(null);
byId("sequences").oninput = () => (textName = "pasted sequences");
byId("lookup").onsubmit = (event) => {
  event.preventDefault();
  location.assign(`/jobs/${byId("job-id").value.trim()}`);
};

// A file dropped anywhere is taken, where the browser would leave the page to show it.
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  dropZone.classList.add("dragging");
};
document.ondragleave = () => dropZone.classList.remove("dragging");
document.ondrop = (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  dropZone.classList.remove("dragging");
  if (files.length > 1) showError("Drop one file at a time.");
  else choose(files[0]);
};

// Also fires when the Back button restores the page.
addEventListener("pageshow", () => {
  resetButton();
  offerCombining();
  listRecentJobs();
});
