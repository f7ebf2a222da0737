from pycollide.browser import Canvas, Input

controls = Input(Canvas(), stick=True, buttons={"Space": "Jump", "KeyX": "Fire"})
