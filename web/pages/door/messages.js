// The door screen's words.

export default {
  en: {
    title: "Free seats",
    now: "Now",
    freeNow: "Free now",
    of: "of {count} seats, until {time}",
    closed: "Closed",
    freeFrom: "Free from {time}",
    later: "Free seats later",
    "look.free": "Free",
    "look.brief": "Free now, booked next",
    "look.taken": "Not free",
    bookAt: "Book at",
    stale: "No connection. These are the seats as of {time}.",
    offline: "No connection. Trying again…",
  },
  zh: {
    title: "空位",
    now: "当前",
    freeNow: "当前空位",
    of: "共 {count} 座，本时段至 {time}",
    closed: "未开放",
    freeFrom: "{time} 起空位",
    later: "之后各时段的空位",
    "look.free": "空闲",
    "look.brief": "当前空闲，下一时段已约",
    "look.taken": "不可用",
    bookAt: "预约网址",
    stale: "连接已断开，显示的是 {time} 的座位情况。",
    offline: "连接已断开，正在重试…",
  },
};
