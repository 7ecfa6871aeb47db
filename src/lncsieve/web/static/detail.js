// The picture that opens under a row of the table.

import { byId, copy, counted, request, showError, thousands } from "./common.js";

const LISTED_FRAMESHIFTS = 6;
const MARGINS = 36;

export function toggleDetail(line, api) {
  const toggle = line.querySelector(".id");
  const opening = toggle.ariaExpanded !== "true";
  toggle.ariaExpanded = opening;
  if (!opening) return line.nextElementSibling.remove();
  const detail = byId("detail").content.firstElementChild.cloneNode(true);
  detail.cells[0].colSpan = line.cells.length;
  Object.assign(detail.querySelector("a"), {
    href: `${api}/picture.svg`,
    download: `${toggle.textContent.replace(/[^\w-]+/g, "_").slice(0, 80)}.svg`,
  });
  line.after(detail);
  drawPicture(detail);
  request(api).then(
    (transcript) => describe(detail, transcript),
    (error) => showError(error.message),
  );
}

// Drawn for the width that it has, so that its text keeps its size.
function drawPicture(detail) {
  const width = Math.max(detail.closest(".scroller").clientWidth - MARGINS, 200);
  detail.querySelector("img").src = `${detail.querySelector("a").href}?width=${width}`;
}

function describe(detail, { row, peptide, frameshifts }) {
  const sentences = [
    peptide
      ? `The ORF at ${thousands(row.orf_start)}–${thousands(row.orf_end)} translates to ${counted(peptide.length, "residue")}.`
      : "No ORF was found.",
  ];
  if (frameshifts.length > LISTED_FRAMESHIFTS) {
    sentences.push(`The best coding path changes frame ${frameshifts.length} times.`);
  } else if (frameshifts.length) {
    const places = new Intl.ListFormat("en-GB").format(frameshifts.map(thousands));
    sentences.push(`The best coding path changes frame near ${places}.`);
  }
  if (row.strand === "-") sentences.push("The reverse strand is shown.");
  detail.querySelector(".caption").textContent = sentences.join(" ");
  const button = detail.querySelector(".copy-peptide");
  button.hidden = !peptide;
  button.onclick = () => copy(button, `>${row.id}\n${peptide}\n`);
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => document.querySelectorAll(".detail").forEach(drawPicture), 150);
});
