// The study rooms, and the way to one's term or to a new one.

import { formatDay } from "../../lib/calendar.js";
import { table } from "../../staff/table.js";
import { html, when } from "../../ui/draw.js";
import { badge, emptyCard, loaded, notice } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { addLink, heading } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { termForm } from "./new-term.js";
import { allRooms, isOver, roomLabel } from "./room-list.js";
import { roomTerm } from "./room-term.js";

/** @import { Room } from "../../room/rooms.js" */

/** @param {Room[]} rooms */
const roomTable = (rooms) =>
  table(rooms, ({ room }) => room, [
    {
      label: t("room"),
      cell: (room) =>
        html`<a href=${linkTo("terms", { room: room.room })}><b>${roomLabel(room)}</b></a>`,
    },
    { label: t("venue"), cell: ({ venue }) => venue },
    { label: t("plan"), cell: ({ plan }) => plan },
    {
      label: t("lastDay"),
      cell: (room) =>
        html`<span
          >${formatDay(room.last_date)} ${when(isOver(room), () => badge("", t("over")))}</span
        >`,
    },
  ]);

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const name = address.get("room");
  if (operator.may("admin") && address.has("add")) return termForm(operator, name);
  const one = roomTerm(operator, address.get("week"));
  const add = () => addLink("terms", t("room.add"));
  /** @param {Room[]} rooms */
  function view(rooms) {
    const room = rooms.find((other) => other.room === name);
    if (room) return one(room);
    return [
      heading(menu("screen.terms"), when(operator.may("admin"), add)),
      when(name, (room) => notice("warn", t("room.unknown", { room }))),
      rooms.length > 0
        ? roomTable(rooms)
        : emptyCard("book", t("noRooms"), html`<p class="muted">${t("room.help")}</p>`),
    ];
  }
  return () => loaded(allRooms(operator), view, t);
}
