package io.exclusiveschedule.test.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.StringJoiner;

/** Just enough of the Redis protocol that the fixtures need no client library. */
final class RedisWire implements AutoCloseable {

    private final Socket socket;
    private final InputStream replies;

    RedisWire(String host, int port) throws IOException {
        socket = new Socket(host, port);
        socket.setSoTimeout(60_000);
        replies = new BufferedInputStream(socket.getInputStream());
    }

    String call(String... words) throws IOException {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
        }
        socket.getOutputStream().write(request.toString().getBytes(UTF_8));
        return reply();
    }

    private String reply() throws IOException {
        String line = line();
        String rest = line.substring(1);
        return switch (line.charAt(0)) {
            case '-' -> throw new IllegalStateException(rest);
            case '$' -> text(Integer.parseInt(rest));
            case '*' -> list(Integer.parseInt(rest));
            default -> rest;
        };
    }

    private String text(int length) throws IOException {
        return length < 0 ? "" : new String(replies.readNBytes(length + 2), 0, length, UTF_8);
    }

    private String list(int size) throws IOException {
        StringJoiner items = new StringJoiner("\n");
        for (int i = 0; i < size; i++) {
            items.add(reply());
        }
        return items.toString();
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = replies.read(); next != '\n'; next = replies.read()) {
            if (next < 0) {
                throw new EOFException("Redis closed the connection");
            }
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
