import type { markWords } from './marks.ts';

/**
 * Runs in the browser, from its own source text. So it uses nothing from outside its body, and its inner
 * functions are methods, since a compiler may wrap a named function in a helper of its own.
 */
export function filterPage(mark: typeof markWords): void {
  const form = document.querySelector<HTMLFormElement>('#controls')!;
  const fields = [...form.querySelectorAll<HTMLInputElement>('[name]')];
  const entries = [...document.querySelectorAll<HTMLElement>('.entry')];
  const owned = [...document.querySelectorAll<HTMLElement>('[data-records]:not(.entry)')];
  /** What an entry says of the chosen device, in lower case. */
  const texts = new Map<Element, string>();
  let device = '';
  let unmark: (() => void) | undefined;

  const page = {
    isChosen({ dataset: { records } }: HTMLElement, chosen?: string[]): boolean {
      return !chosen || records === undefined || chosen.some((key) => ` ${records} `.includes(` ${key} `));
    },

    textOf(entry: HTMLElement): string {
      if (!texts.has(entry)) {
        const parts = [...entry.children].filter((part) => !part.hasAttribute('hidden'));
        texts.set(
          entry,
          parts
            .map((part) => part.textContent)
            .join(' ')
            .toLowerCase(),
        );
      }
      return texts.get(entry)!;
    },

    chooseDevice(chosen?: string[]): void {
      texts.clear();
      for (const element of owned) element.hidden = !page.isChosen(element, chosen);
      for (const entry of entries) entry.querySelector('.variant:not([hidden])')?.setAttribute('open', '');
      document.body.classList.toggle('one-device', Boolean(chosen));
    },

    settings(): URLSearchParams {
      return new URLSearchParams([...new FormData(form)].filter(([, value]) => value) as string[][]);
    },

    filter(): void {
      const settings = page.settings();
      const words = (settings.get('search') ?? '').toLowerCase().split(/\s+/).filter(Boolean);
      const severity = settings.get('severity');
      const chosen = form.querySelector<HTMLElement>('[name=device] :checked')?.dataset.shows?.split(' ');
      unmark?.();
      if (device !== (settings.get('device') ?? '')) page.chooseDevice(chosen);
      device = settings.get('device') ?? '';
      const shown = entries.filter((entry) => {
        const isShown =
          page.isChosen(entry, chosen) &&
          (!severity || entry.dataset.severity === severity) &&
          (!settings.has('differences') || !entry.matches('tr:not(.differs)')) &&
          words.every((word) => page.textOf(entry).includes(word));
        if (entry.hidden === isShown) entry.hidden = !isShown;
        return isShown && !entry.closest('[hidden]');
      });
      unmark = mark(shown, words);
      const counts = Object.entries({ article: 'findings', tr: 'queries' }).map(([tag, noun]) => {
        const [some, all] = [shown, entries].map(
          (list) => list.filter((one) => one.localName === tag).length,
        );
        return `${some} of ${all} ${noun}`;
      });
      form.querySelector('output')!.textContent = settings.size > 0 ? counts.join(', ') : '';
      document.body.classList.toggle('narrowed', words.length > 0 || Boolean(severity));
    },

    /** The address names either a view, as `#search=...&device=...`, or one part of the page. */
    followAddress(): void {
      const address = location.hash.slice(1);
      const target = document.querySelector<HTMLElement>(':target');
      if (!target || target.closest('[hidden]')) {
        const settings = new URLSearchParams(target ? '' : address);
        for (const field of fields) {
          if (field.type === 'checkbox') field.checked = settings.has(field.name);
          else field.value = settings.get(field.name) ?? '';
        }
        page.filter();
      }
      for (let fold = target?.closest('details'); fold; fold = fold.parentElement?.closest('details'))
        fold.open = true;
      target?.scrollIntoView();
    },
  };

  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('input', () => {
    page.filter();
    history.replaceState(null, '', `#${page.settings()}`);
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target === fields[0]) return;
    event.preventDefault();
    fields[0]?.focus();
  });
  window.addEventListener('hashchange', page.followAddress);
  form.hidden = false;
  page.followAddress();
}
