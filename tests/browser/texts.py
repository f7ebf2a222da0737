"""Where the text on a page's canvas ends."""


def watch_text(page):
    """Returns a function that gives each line written from now on, with its right end in CSS pixels."""
    page.evaluate("""() => {
        const context = document.querySelector("canvas").getContext("2d");
        const plain = context.fillText.bind(context);
        window.textEnds = {};
        context.fillText = (text, x, y) => {
            textEnds[text] = x + context.measureText(text).width;
            plain(text, x, y);
        };
    }""")
    return lambda: page.evaluate("textEnds")
