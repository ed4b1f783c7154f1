/** Text as a part of an id, which holds no space, comma or control character. */
export function idPart(text: string): string {
  return text.trim().replace(/[\s,#\p{C}]+/gu, '-');
}
