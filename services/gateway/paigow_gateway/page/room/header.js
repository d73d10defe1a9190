/** The bar across the top, and what floats over every screen. */

import { club, clubName } from "../club/club.js";
import { logoUrl } from "../club/face.js";
import { isOfferDue, offerView } from "../identity/safekeeping.js";
import { isReconnecting } from "../net/calls.js";
import { compareNames } from "../net/names.js";
import { mayPlay, me } from "../net/session.js";
import { invitationLink, ROOM, route, RULES, rulesLink } from "../route.js";
import { amount, currentLanguage, switchLanguage, t } from "../text/translate.js";
import { button, iconButton, toolButton } from "../ui/controls.js";
import { classNames, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openOnDemand } from "../ui/on_demand.js";
import { isSoundOn, toggleSound } from "../ui/sound.js";
import { openAccount } from "./account.js";
import { knownBalance, openWallet } from "./wallet.js";

export function headerView() {
  const [{ place }, balance] = [route(), knownBalance()];
  return [
    bar(),
    h("div.banner", { role: "status" }, isReconnecting() && h("p", {}, t("reconnecting"))),
    place === "room" && balance && isOfferDue(balance) && offerView(balance),
    place === "rules" && !mayPlay() && wayIn(),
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
  const isOnTheWayIn = !mayPlay() && route().place !== "link";
  return h(
    "header",
    { after: compareNames },
    h(
      "div.top-bar",
      {},
      h(
        "a.brand",
        { href: (isOnTheWayIn && invitationLink()) || ROOM, class: club().name && "named" },
        h("img", { src: logoUrl() || "icon.svg", alt: "" }),
        h("span", { class: player && "wide-only", dir: "auto" }, clubName()),
      ),
      h(
        "nav",
        { "aria-label": t("menu") },
        mayPlay() && walletButton(),
        mayPlay() && toolButton("trophy", t("leaderboard"), openLeaderboard),
        h(
          "a.tool",
          { href: mayPlay() ? RULES : rulesLink() },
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

/** It is a dialog, so that a look at it takes nobody from their table. */
function openLeaderboard() {
  openOnDemand("leaders", t("leaderboard"), (parts) => parts.allRoundsBoard());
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
