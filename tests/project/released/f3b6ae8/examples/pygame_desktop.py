"""The same library under pygame-ce: balls bounce off a sprite's pixels, and you push them about.

Needs `pip install pygame-ce`. Run `python examples/pygame_desktop.py`, and steer with the arrow keys.
"""

import numpy as np
import pygame

import pycollide as pc

SIZE = (800, 600)
STEP, SPEED = 1 / 60, 260

moon = pygame.Surface((240, 240), pygame.SRCALPHA)  # or pygame.image.load("your_sprite.png")
pygame.draw.circle(moon, "khaki", (120, 120), 120)
pygame.draw.circle(moon, (0, 0, 0, 0), (180, 90), 100)

world = pc.World()
world.add_walls((0, 0, *SIZE))
rock = world.add(pc.Mask.from_image(moon), (280, 200), kind="static", group="rock")
player = world.add(pc.Circle(0, 0, 22), (100, 320), kind="kinematic")
balls = world.add_many(
    pc.Circle(0, 0, 7),
    [(40 + 24 * column, 40 + 24 * row) for column in range(30) for row in range(3)],
    velocities=np.random.default_rng(1).uniform(-180, 180, (90, 2)),
    restitution=1,
    group="ball",
)


def update(direction):
    world.move_and_slide(player, direction * SPEED * STEP, groups=["rock", "wall"])
    return world.step(STEP).between("ball", "rock")


def draw(screen, contacts):
    screen.fill("midnightblue")
    screen.blit(moon, rock.position)
    pygame.draw.circle(screen, "tomato", player.position, 22)
    for position in balls.positions.tolist():
        pygame.draw.circle(screen, "skyblue", position, 7)
    for contact in contacts:
        pygame.draw.circle(screen, "white", contact.points[0], 12, width=2)


def main():
    pygame.init()
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        across, down = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP]
        draw(screen, update(pygame.Vector2(across, down)))
        pygame.display.flip()
        clock.tick(1 / STEP)
    pygame.quit()


if __name__ == "__main__":
    main()
