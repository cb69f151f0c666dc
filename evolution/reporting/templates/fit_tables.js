// A table that is wider than the page is set tighter. If that is not enough, a cross table is dealt into several,
// each of which repeats the names, and any other shows each row as a card.
(() => {
  const MOST_PIECES_ON_SCREEN = 12; // beyond that, scrolling sideways is easier
  const MOST_STRETCH = 1.8; // of a table's height, beyond which its columns are too narrow to read
  const boxes = [...document.querySelectorAll(".scroll:has(> .figures)")];
  const tables = boxes.map((box) => box.firstElementChild);

  // The columns after the first, in runs that each fit into `room`.
  function runsOf(widths, room) {
    const runs = [];
    let used = Infinity;
    widths.forEach((width, index) => {
      if (used + width > room) {
        runs.push([]);
        used = 0;
      }
      runs.at(-1).push(index + 1);
      used += width;
    });
    return runs;
  }

  // As few runs as fit, and as even as they can be.
  function evenRuns(widths, room) {
    const fewest = runsOf(widths, room).length;
    while (room > 8 && runsOf(widths, room - 8).length === fewest) room -= 8;
    return runsOf(widths, room);
  }

  function piece(table, columns) {
    const copy = table.cloneNode(false);
    if (table.caption) copy.append(table.caption.cloneNode(true));
    for (const group of [table.tHead, ...table.tBodies]) {
      const rows = copy.appendChild(group.cloneNode(false));
      for (const row of group.rows) {
        const cells = [0, ...columns].map((column) => row.cells[column].cloneNode(true));
        rows.appendChild(row.cloneNode(false)).append(...cells);
      }
    }
    return copy;
  }

  function fit() {
    const isOnPaper = document.documentElement.classList.contains("paper") || matchMedia("print").matches;
    boxes.forEach((box, index) => {
      const table = tables[index];
      box.replaceChildren(table);
      box.classList.remove("sideways", "fitted");
      table.classList.remove("tight", "cards");
      const fits = () => table.offsetWidth <= box.clientWidth;
      if (fits()) return;
      const height = table.offsetHeight;
      table.classList.add("tight");
      if (!table.classList.contains("cross")) {
        if (!fits() || table.offsetHeight > MOST_STRETCH * height) table.classList.replace("tight", "cards");
        return;
      }
      if (fits()) return;
      const [names, ...widths] = [...table.rows[0].cells].map((cell) => cell.getBoundingClientRect().width);
      const runs = evenRuns(widths, box.clientWidth - names - 2);
      if (isOnPaper || runs.length <= MOST_PIECES_ON_SCREEN) box.replaceChildren(...runs.map((run) => piece(table, run)));
      else box.classList.add("sideways");
    });
    // Headings can stay at the top of the window only in a box that does not scroll.
    for (const box of boxes) box.classList.toggle("fitted", box.scrollWidth <= box.clientWidth);
  }

  let fittedWidth = document.body.clientWidth;
  fit();
  new ResizeObserver(() => {
    if (document.body.clientWidth === fittedWidth) return;
    fittedWidth = document.body.clientWidth;
    requestAnimationFrame(fit);
  }).observe(document.body);
  matchMedia("print").addEventListener("change", fit);
  // Scripts cannot measure a printed page, so the screen takes its width and type for a moment.
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      document.documentElement.classList.toggle("paper", event === "beforeprint");
      fit();
    });
  }
})();
