"""The names that keys have, from the UI Events specification, so that a wrong one is not just never down."""

import re

from pycollide.browser.input.gamepads import BUTTONS

_COMMON = """
    ArrowLeft ArrowRight ArrowUp ArrowDown Space Enter Escape Tab Backspace Delete Insert Home End
    PageUp PageDown Shift ShiftLeft ShiftRight Control ControlLeft ControlRight Alt AltLeft AltRight AltGraph
    Meta MetaLeft MetaRight CapsLock NumLock ScrollLock Pause PrintScreen ContextMenu Backquote Backslash
    BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash NumpadAdd NumpadDecimal
    NumpadDivide NumpadEnter NumpadEqual NumpadMultiply NumpadSubtract NumpadComma pointer pointer2
""".split()  # noqa: SIM905
_RARE = re.compile(
    r"key[a-z]|(digit|numpad|lang|soft)\d|f\d\d?|numpad(back|clear|hash|memory|paren|star)\w*"
    r"|(audio|av|brightness|browser|camera|channel|color|display|favorite|group|intl|launch|mail|media"
    r"|microphone|navigate|pinp|power|speech|stb|tv|video|zoom)\w*"
    r"|abort|accept|again|allcandidates|alphanumeric|appswitch|attn|call|cancel|clear|close|codeinput|compose"
    r"|convert|copy|crsel|cut|dead|dimmer|dvr|eisu|eject|endcall|eraseeof|execute|exit|exsel|finalmode|find"
    r"|fn(lock)?|goback|gohome|guide\w*|(hangul|hanja|junja|kana|kanji)mode|headsethook|help|hibernate|hyper"
    r"|(hiragana|katakana|zenkaku|hankaku){1,2}|info|key1[12]|logoff|modechange|new|nonconvert"
    r"|(next|previous|single)candidate|open|paste|play|print|process|props|redo|resume|romaji|save|select"
    r"|settings|sleep|spellcheck|standby|subtitle|super|suspend|symbol(lock)?|turbo|undo|unidentified|wakeup"
)
_NAMES = {name.lower(): name for name in (*_COMMON, *BUTTONS)}
_USUAL_WORDS = {
    **{way.lower(): f"Arrow{way}" for way in ("Left", "Right", "Up", "Down")},
    **dict.fromkeys(("click", "mouse", "mouse1", "pointer1", "tap", "touch"), "pointer"),
    **dict.fromkeys(("mouse2", "rightclick"), "pointer2"),
    **dict.fromkeys(("cmd", "command", "win"), "Meta"),
    **{"ctrl": "Control", "del": "Delete", "esc": "Escape", "option": "Alt", "return": "Enter"},
}


def check_key(key: str) -> None:
    name = key.lower()
    if len(key) == 1 or name in _NAMES or _RARE.fullmatch(name):
        return
    nearest = max(_NAMES, key=lambda known: _likeness(known, name))
    if meant := _USUAL_WORDS.get(name) or (_likeness(nearest, name) > 0.3 and _NAMES[nearest]):
        raise ValueError(f"there is no key {key!r:.60}; did you mean {meant!r}?")
    raise ValueError(f"there is no key {key!r:.60}; names are like 'a', 'KeyA', 'Space' or 'ArrowLeft'")


def _likeness(a: str, b: str) -> float:
    """The share of their pairs of neighbouring letters that both have."""
    first, second = ({word[at : at + 2] for at in range(len(word) - 1)} for word in (a, b))
    return len(first & second) / len(first | second)
