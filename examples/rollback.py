"""A server and two clients over loopback. Each client predicts, and rolls back when the server's state comes.

Run `python examples/rollback.py`. The three take turns in one thread, and share nothing but their sockets.
"""

import socket
import struct

import pycollide as pc

TICK, SPEED, TICKS = 1 / 30, 150, 60
LAG = 4  # how many ticks a client is ahead of the latest state that it has
NAMES = ("ada", "bob")
COMMAND = struct.Struct("<2d")  # a direction
REPORT = struct.Struct("<2I")  # the ticks played and the length of the state, which follows


def new_match():
    world = pc.World()
    world.add_walls((0, 0, 600, 400))
    places = [(240 + 30 * column, 140 + 30 * row) for row in range(5) for column in range(5)]
    world.add_many(pc.Circle(0, 0, 12), places, damping=2, restitution=0.5, group="ball")
    for name, position in zip(NAMES, [(160, 190), (440, 215)], strict=True):
        world.add(pc.Circle(0, 0, 15), position, kind="kinematic", name=name)
    return world


def tick(world, directions):
    for name in NAMES:
        [player] = world.find(name=name)
        heading = pc.Vec(*directions.get(name, (0, 0))).normalized()  # whatever length the client claims
        world.move_and_slide(player, heading * SPEED * TICK, up=None, push="ball")
    world.step(TICK)


def receive(connection, size):
    data = b""
    while len(data) < size:
        if not (part := connection.recv(size - len(data))):
            raise ConnectionError("the other side has left")
        data += part
    return data


class Server:
    def __init__(self, connections):
        self.world, self.connections, self.ticks = new_match(), connections, 0

    def play(self):
        commands = {name: receive(link, COMMAND.size) for name, link in self.connections.items()}
        tick(self.world, {name: COMMAND.unpack(command) for name, command in commands.items()})
        self.ticks += 1
        state = self.world.state()
        for link in self.connections.values():
            link.sendall(REPORT.pack(self.ticks, len(state)) + state)


class Client:
    def __init__(self, name, connection):
        self.name, self.connection, self.world = name, connection, new_match()
        [self.player] = self.world.find(name=name)  # it stays valid through every rollback
        self.directions, self.corrections = [], 0

    def play(self, direction):
        """Move at once, on the guess that the other player stands still."""
        self.connection.sendall(COMMAND.pack(*direction))
        self.directions.append(direction)
        tick(self.world, {self.name: direction})

    def roll_back(self):
        """Take the server's next state, and play again what it has not seen yet."""
        ticks, size = REPORT.unpack(receive(self.connection, REPORT.size))
        predicted = self.world.checksum()
        self.world.set_state(receive(self.connection, size))
        for direction in self.directions[ticks:]:
            tick(self.world, {self.name: direction})
        self.corrections += self.world.checksum() != predicted


def play_match(server, clients):
    for number in range(TICKS + LAG):
        if number < TICKS:
            for client in clients:
                client.play(pc.Vec(300, 200) - client.player.position)
            server.play()
        if number >= LAG:
            for client in clients:
                client.roll_back()


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as listener:  # 0: any free port
        ends = {
            name: (socket.create_connection(listener.getsockname()), listener.accept()[0]) for name in NAMES
        }
    links = [link for pair in ends.values() for link in pair]
    for link in links:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        link.settimeout(10)
    server = Server({name: far for name, (_, far) in ends.items()})
    clients = [Client(name, near) for name, (near, _) in ends.items()]
    play_match(server, clients)
    for link in links:
        link.close()
    for client in clients:
        agrees = client.world.checksum() == server.world.checksum()
        print(f"{client.name} was corrected {client.corrections} times, and agrees with the server: {agrees}")
