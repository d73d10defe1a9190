/** The bar across the top, and what floats over every screen. */

import { isOfferDue, offerView } from "../identity/safekeeping.js";
import { isReconnecting } from "../net/calls.js";
import { compareNames } from "../net/names.js";
import { me } from "../net/session.js";
import { invitationLink, ROOM, route, RULES, rulesLink } from "../route.js";
import { amount, currentLanguage, switchLanguage, t } from "../text/translate.js";
import { button, iconButton, toolButton } from "../ui/controls.js";
import { classNames, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isSoundOn, toggleSound } from "../ui/sound.js";
import { openAccount } from "./account.js";
import { openLeaderboard } from "./leaderboard.js";
import { knownBalance, openWallet } from "./wallet.js";

export function headerView() {
  const [{ place }, balance] = [route(), knownBalance()];
  return [
    bar(),
    h("div.banner", { role: "status" }, isReconnecting() && h("p", {}, t("reconnecting"))),
    place === "room" && balance && isOfferDue(balance) && offerView(balance),
    place === "rules" && !me() && wayIn(),
  ];
}

/** Leads a newcomer from the rules back to where they arrived. */
function wayIn() {
  const link = invitationLink();
  const label = t(link ? "welcome.backToInvitation" : "welcome.play");
  return h("a.way-in.button.primary", { href: link ?? ROOM }, label);
}

function bar() {
  const [player, isAtRisk] = [me(), isOfferDue(knownBalance())];
  return h(
    "header",
    { after: compareNames },
    h(
      "div.top-bar",
      {},
      h(
        "a.brand",
        { href: (!player && invitationLink()) || ROOM },
        h("img", { src: "icon.svg", alt: "" }),
        h("span", { class: player && "wide-only" }, "Pai Gow"),
      ),
      h(
        "nav",
        { "aria-label": t("menu") },
        player && walletButton(),
        player && toolButton("trophy", t("leaderboard"), openLeaderboard),
        h(
          "a.tool",
          { href: player ? RULES : rulesLink() },
          icon("book"),
          h("span.wide-only", {}, t("rules")),
        ),
        iconButton(isSoundOn() ? "sound" : "muted", t("sound"), toggleSound, {
          "aria-pressed": isSoundOn(),
        }),
        languageButton(),
        player &&
          toolButton("person", player.name, openAccount, {
            class: classNames({ "tool account": true, "at-risk": isAtRisk }),
            title: t(isAtRisk ? "offer.short" : "account"),
          }),
      ),
    ),
  );
}

function walletButton() {
  const total = knownBalance()?.total;
  const label = [
    icon("chip"),
    h("span.spoken", {}, t("chips.yours"), " "),
    total === undefined ? "…" : amount(total),
  ];
  return button(label, openWallet, { class: "tool wallet", title: t("chips.yours") });
}

function languageButton() {
  const [lang, label] = currentLanguage() === "en" ? ["vi", "Tiếng Việt"] : ["en", "English"];
  const text = [
    h("span.narrow-only", { "aria-hidden": true }, lang.toUpperCase()),
    h("span.wide-only", {}, label),
  ];
  return button(text, switchLanguage, { class: "tool language", lang });
}
