"""What reaches the speakers, before and after the first touch."""

import io
import wave

import numpy as np
import pytest

from tests.support.browser import PATIENCE_MS, run_python, wait_for_start
from tests.support.servers import write_files

# Listens in on the speakers. Playwright's own scripts count as touches, so the page reports to the console.
EAR = """
const connect = AudioNode.prototype.connect;
let ear;
AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
        ear ??= new AnalyserNode(this.context, { fftSize: 4096, smoothingTimeConstant: 0 });
        connect.call(this, ear);
    }
    return connect.call(this, target);
};
window.hear = () => {
    if (!ear) return { peak: 0 };
    const [samples, levels] = [new Float32Array(4096), new Float32Array(2048)];
    ear.getFloatTimeDomainData(samples);
    ear.getFloatFrequencyData(levels);
    const loudest = levels.indexOf(Math.max(...levels));
    return { peak: Math.max(...samples), pitch: (loudest * ear.context.sampleRate) / 4096 };
};
"""
MAIN = """
import asyncio, js
from pycollide.browser import listen, load_sound
music, beep, stopped = [await load_sound(name) for name in ("440.wav", "1000.wav", "1000.wav")]
music.play(volume=0.5, loop=True)
for _ in range(9):
    beep.play()
stopped.play(loop=True)
stopped.stop()
await asyncio.sleep(0.6)
js.console.info(f"heard {js.hear().peak}")
"""


def tone(pitch):
    """Half of full scale, for 0.4 s."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 22050, 0, "NONE", ""))
        writer.writeframes((2**14 * np.sin(np.arange(8820) * 2 * np.pi * pitch / 22050)).astype("<i2"))
    return file.getvalue()


def test_music_waits_for_the_first_key_and_effects_do_not_pile_up(browser, serve, tmp_path):
    url = serve(write_files(tmp_path, {"main.py": MAIN, "440.wav": tone(440), "1000.wav": tone(1000)}))
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.add_init_script(EAR)
        page.add_init_script(
            "window.loudest = 0; setInterval(() => (loudest = Math.max(loudest, hear().peak)), 10)"
        )
        with page.expect_console_message(lambda message: message.text.startswith("heard")) as heard:
            page.goto(url)
        assert heard.value.text == "heard 0"

        def hears(peak, pitch):
            page.wait_for_function(
                f"Math.abs(hear().peak - {peak}) < 0.01 && !({peak} && Math.abs(hear().pitch - {pitch}) > 15)"
            )

        page.keyboard.press("a")
        hears(0.25, 440)
        wait_for_start(page)
        run_python(page, "music.stop()")
        hears(0, 0)
        assert page.evaluate("loudest") < 0.3
        run_python(page, "beep.play(rate=2, loop=True)")
        hears(0.5, 2000)
        assert run_python(page, "beep.duration") == pytest.approx(0.4, abs=0.001)
        for code, message in [
            ("await load_sound('main.py')", "FormatError: main.py: it is no sound"),
            ("await load_sound('gone.wav')", "OSError: cannot load gone.wav: HTTP 404"),
            ("beep.play(rate=0)", "ValueError: rate must be above 0"),
        ]:
            with pytest.raises(RuntimeError, match=message):
                run_python(page, code)
