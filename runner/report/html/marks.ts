/** Runs in the browser, from its own source text, like `filterPage`. */

/** Marks the words in these elements, and unfolds what hides them. Gives a function that undoes both. */
export function markWords(elements: Element[], words: string[]): () => void {
  // Marking every match of a single letter would make typing slow, and help nobody.
  const mostMarks = 600;
  const pattern = new RegExp(words.map((word) => word.replace(/\W/g, '\\$&')).join('|'), 'gi');
  const marks: HTMLElement[] = [];
  const unfolded: HTMLDetailsElement[] = [];
  for (const element of words.length > 0 ? elements : []) {
    if (marks.length >= mostMarks) break;
    const isVisible = words.every((word) =>
      [...element.children].some(
        (part) =>
          !part.matches('details') &&
          !part.querySelector('details') &&
          part.textContent.toLowerCase().includes(word),
      ),
    );
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const texts: Text[] = [];
    while (walker.nextNode()) texts.push(walker.currentNode as Text);
    for (const text of texts) {
      const matches = [...text.data.matchAll(pattern)].slice(0, mostMarks - marks.length);
      if (matches.length === 0 || text.parentElement?.closest('[hidden]')) continue;
      let fold = isVisible ? null : text.parentElement?.closest('details');
      for (; fold; fold = fold.parentElement?.closest('details')) {
        if (!fold.open) unfolded.push(fold);
        fold.open = true;
      }
      for (const { index, 0: found } of matches.reverse()) {
        const match = text.splitText(index);
        match.splitText(found.length);
        const mark = document.createElement('mark');
        match.replaceWith(mark);
        mark.append(match);
        marks.push(mark);
      }
    }
  }
  return () => {
    const parents = new Set(marks.map((mark) => mark.parentElement));
    for (const mark of marks) mark.replaceWith(...mark.childNodes);
    for (const parent of parents) parent?.normalize();
    for (const fold of unfolded) fold.open = false;
  };
}
