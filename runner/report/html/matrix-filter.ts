/**
 * Runs in the browser, from its own source text. So it uses nothing from outside its body, and names no
 * inner function, which a compiler may wrap in a helper of its own.
 */
export function filterMatrices(): void {
  const controls = document.querySelector<HTMLElement>('#controls')!;
  const search = document.querySelector<HTMLInputElement>('#search')!;
  const differences = document.querySelector<HTMLInputElement>('#differences')!;
  // A query has a row in each table of its section, and they are shown or hidden together.
  const queries = [...document.querySelectorAll('.queries')].flatMap((section) => {
    const bodies = [...section.querySelectorAll('tbody')];
    return [...bodies[0]!.rows].map((first, index) => ({
      rows: bodies.map((body) => body.rows[index]!),
      differs: first.classList.contains('differs'),
      text: '',
    }));
  });

  controls.addEventListener('input', () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const query of queries) {
      if (words.length > 0) {
        query.text ||= query.rows
          .flatMap((row) => [...row.cells].map((cell) => cell.textContent))
          .join(' ')
          .toLowerCase();
      }
      const isShown =
        (query.differs || !differences.checked) && words.every((word) => query.text.includes(word));
      for (const row of query.rows) if (row.hidden === isShown) row.hidden = !isShown;
      if (isShown) shown++;
    }
    document.querySelector('#shown')!.textContent = `${shown} of ${queries.length} queries`;
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  // After a reload the browser puts back what was typed.
  window.addEventListener('pageshow', () => controls.dispatchEvent(new Event('input')));
  controls.hidden = false;
}
