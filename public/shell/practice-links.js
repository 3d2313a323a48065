// Only Footwork's own browser knows the practice site's name, so links to it lead to the pages as this server shows them.

const PRACTICE_SITE = "http://practice-site.example";

export function leadPracticeLinks() {
  for (const link of document.querySelectorAll(`a[href^="${PRACTICE_SITE}"]`)) {
    const { origin, pathname, search, hash } = /** @type {HTMLAnchorElement} */ (link);
    if (origin === PRACTICE_SITE) link.setAttribute("href", `/footwork/practice${pathname}${search}${hash}`);
  }
}
