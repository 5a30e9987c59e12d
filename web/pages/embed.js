// Puts Usher's seat picker on a shop's own page. The gateway needs --embed-origin for that page.
//
//   <script src="https://tickets.example/embed.js"></script>
//   <usher-picker showing="gala"></usher-picker>
//
// Attributes: showing or season, and optionally token, lang and voucher. `token` is a property too.
// Events: usher:choice, and usher:order, after which the buyer goes to the order's page unless a
// listener calls preventDefault().

(() => {
  if (customElements.get("usher-picker")) return;
  const usher = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src).origin;
  const IN_ADDRESS = ["showing", "season", "lang", "voucher"];

  class UsherPicker extends HTMLElement {
    static observedAttributes = [...IN_ADDRESS, "token"];
    #frame = document.createElement("iframe");
    /** @type {string | null} */
    #token = null;
    #hasLoaded = false;

    constructor() {
      super();
      this.#frame.style.cssText = "display: block; width: 100%; height: 30rem; border: 0";
      this.#frame.addEventListener("load", () => this.#greet());
      // One that was set before this script ran would hide the accessor.
      const early = Object.getOwnPropertyDescriptor(this, "token");
      if (early && Reflect.deleteProperty(this, "token")) this.#token = early.value;
    }

    get token() {
      return this.#token;
    }

    set token(token) {
      this.#token = token;
      if (this.#hasLoaded) this.#greet();
    }

    connectedCallback() {
      this.style.display ||= "block";
      addEventListener("message", this.#hear);
      this.#point();
      this.append(this.#frame);
    }

    disconnectedCallback() {
      removeEventListener("message", this.#hear);
    }

    /** @type {(name: string, old: string | null, value: string | null) => void} */
    attributeChangedCallback(name, _old, value) {
      if (name === "token") this.token = value;
      else if (this.#frame.isConnected) this.#point();
    }

    #point() {
      const address = new URL("/embed", usher);
      for (const name of IN_ADDRESS) {
        const value = this.getAttribute(name);
        if (value) address.searchParams.set(name, name === "lang" ? value.slice(0, 2) : value);
      }
      this.#frame.title = this.lang.startsWith("zh") ? "选座" : "Seat picker";
      if (this.#frame.src !== address.href) this.#frame.src = address.href;
    }

    #greet() {
      this.#hasLoaded = true;
      this.#frame.contentWindow?.postMessage({ usher: "hello", token: this.#token }, usher);
    }

    /** @param {MessageEvent} event */
    #hear = ({ source, origin, data }) => {
      if (origin !== usher || source !== this.#frame.contentWindow) return;
      // The link holds the buyer's token, which must not reach a page's analytics.
      const { link, ...detail } = data.detail;
      if (data.usher === "size") this.#frame.style.height = `${detail.height}px`;
      if (data.usher === "choice") this.#raise("choice", detail);
      if (data.usher === "order" && this.#raise("order", detail)) location.assign(usher + link);
    };

    /** @type {(type: string, detail: object) => boolean} */
    #raise(type, detail) {
      const options = { detail, bubbles: true, cancelable: type === "order" };
      return this.dispatchEvent(new CustomEvent(`usher:${type}`, options));
    }
  }

  customElements.define("usher-picker", UsherPicker);
})();
