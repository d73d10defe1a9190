/** The bar across the top. */

import { isReconnecting } from "../net/calls.js";
import { compareNames } from "../net/names.js";
import { me } from "../net/session.js";
import { ROOM, RULES } from "../route.js";
import { amount, currentLanguage, switchLanguage, t } from "../text/translate.js";
import { button, iconButton, toolButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isSoundOn, toggleSound } from "../ui/sound.js";
import { openAccount } from "./account.js";
import { openLeaderboard } from "./leaderboard.js";
import { knownBalance, openWallet } from "./wallet.js";

export function headerView() {
  const player = me();
  return h(
    "header",
    { after: compareNames },
    h(
      "div.top-bar",
      {},
      h(
        "a.brand",
        { href: ROOM },
        h("img", { src: "icon.svg", alt: "" }),
        h("span", { class: player && "wide-only" }, "Pai Gow"),
      ),
      h(
        "nav",
        { "aria-label": t("menu") },
        player && walletButton(),
        player && toolButton("trophy", t("leaderboard"), openLeaderboard),
        h("a.tool", { href: RULES }, icon("book"), h("span.wide-only", {}, t("rules"))),
        iconButton(isSoundOn() ? "sound" : "muted", t("sound"), toggleSound, {
          "aria-pressed": isSoundOn(),
        }),
        languageButton(),
        player &&
          toolButton("person", player.name, openAccount, {
            class: "tool account",
            title: t("account"),
          }),
      ),
    ),
    h("div.banner", { role: "status" }, isReconnecting() && h("p", {}, t("reconnecting"))),
  );
}

function walletButton() {
  const total = knownBalance()?.total;
  const label = [
    icon("chip"),
    h("span.spoken", {}, t("wallet"), " "),
    total === undefined ? "…" : amount(total),
  ];
  return button(label, openWallet, { class: "tool wallet", title: t("wallet") });
}

function languageButton() {
  const [lang, label] = currentLanguage() === "en" ? ["vi", "Tiếng Việt"] : ["en", "English"];
  const text = [
    h("span.narrow-only", { "aria-hidden": true }, lang.toUpperCase()),
    h("span.wide-only", {}, label),
  ];
  return button(text, switchLanguage, { class: "tool language", lang });
}
