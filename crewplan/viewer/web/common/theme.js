import { button } from "common/dom.js";

/** The page follows the system until this is pressed. */
export function themeButton() {
  const { style } = document.documentElement;
  const isDark = () =>
    style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  return button("Light / dark", () => {
    style.colorScheme = isDark() ? "light" : "dark";
  });
}
