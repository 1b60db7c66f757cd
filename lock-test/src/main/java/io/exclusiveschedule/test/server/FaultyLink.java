package io.exclusiveschedule.test.server;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A TCP proxy on loopback that breaks as networks do. Point a client at {@link #port()} instead of at its server. */
public final class FaultyLink implements AutoCloseable {

    private enum Mode {
        HEALTHY,
        SILENT,
        DROPPING_REPLIES
    }

    private final InetSocketAddress target;
    private final ServerSocket listener;
    private final Set<Pipe> pipes = ConcurrentHashMap.newKeySet();

    private Mode mode = Mode.HEALTHY;
    private volatile byte[] lastRequest = {};

    private FaultyLink(InetSocketAddress target, ServerSocket listener) {
        this.target = target;
        this.listener = listener;
    }

    /** Opens a healthy link to that server. */
    public static FaultyLink to(String host, int port) {
        try {
            FaultyLink link = new FaultyLink(new InetSocketAddress(host, port), Loopback.listen(0));
            link.inBackground(link::acceptClients);
            return link;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The port on 127.0.0.1 to connect to. */
    public int port() {
        return listener.getLocalPort();
    }

    /**
     * Lets nothing through in either direction and reports no error, on new connections too. As with TCP across a
     * partition, what was sent meanwhile arrives late, at {@link #heal()}; call {@link #cutConnections()} first to lose it.
     */
    public void goSilent() {
        switchTo(Mode.SILENT);
    }

    /** Lets requests through and discards the replies. */
    public void dropReplies() {
        switchTo(Mode.DROPPING_REPLIES);
    }

    /**
     * Makes the connections that are open now silent for good, while new ones work: what a failover or a firewall that
     * forgets a connection leaves behind. Neither end hears when the other closes, and {@link #heal()} changes nothing.
     */
    public synchronized void strandConnections() {
        pipes.forEach(pipe -> pipe.stranded = true);
    }

    /** How many connections the clients have opened and, as far as the link has seen, not closed. */
    public synchronized int openConnections() {
        return (int) pipes.stream().filter(pipe -> !pipe.clientHasLeft).count();
    }

    /** Ends the fault. A connection that has lost a reply is cut, since its two ends no longer agree. */
    public synchronized void heal() {
        pipes.stream().filter(pipe -> pipe.lostReply && !pipe.stranded).forEach(Pipe::cut);
        switchTo(Mode.HEALTHY);
    }

    /**
     * Sends the latest request again on a new connection, as a client does whose connection closed before the reply, and
     * waits for the server to answer. The request must be short, and need no login.
     */
    public void replayLastRequest() {
        try (Socket again = new Socket()) {
            again.connect(target);
            again.getOutputStream().write(lastRequest);
            var unused = again.getInputStream().read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Closes every open connection. New ones are still accepted. */
    public void cutConnections() {
        pipes.forEach(Pipe::cut);
    }

    @Override
    public synchronized void close() {
        closeQuietly(listener);
        cutConnections();
        switchTo(Mode.HEALTHY);
    }

    private synchronized void switchTo(Mode next) {
        mode = next;
        notifyAll();
    }

    /** Waits out a silence, then says whether to pass the bytes on. */
    private synchronized boolean admits(Pipe pipe, boolean reply) throws InterruptedException {
        while (mode == Mode.SILENT && !pipe.stranded) {
            wait();
        }
        pipe.lostReply |= reply && mode == Mode.DROPPING_REPLIES;
        return !pipe.stranded && !(reply && pipe.lostReply);
    }

    /** Tells the other end that one has gone, unless the connection is stranded. */
    private synchronized void passOnClose(Pipe pipe, boolean byClient) {
        pipe.clientHasLeft |= byClient;
        if (!pipe.stranded) {
            pipe.cut();
        }
    }

    private void acceptClients() {
        while (!listener.isClosed()) {
            try {
                Pipe pipe = new Pipe(listener.accept());
                pipes.add(pipe);
                inBackground(pipe::open);
            } catch (IOException closed) {
                cutConnections();
            }
        }
    }

    private void inBackground(Runnable work) {
        Thread thread = new Thread(work, "faulty-link-" + port());
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Closed all the same.
        }
    }

    private final class Pipe {

        private final Socket client;
        private final Socket server = new Socket();
        private boolean lostReply;
        private boolean stranded;
        private boolean clientHasLeft;

        Pipe(Socket client) {
            this.client = client;
        }

        void open() {
            try {
                admits(this, false);
                server.connect(target);
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
            } catch (IOException | InterruptedException e) {
                cut();
                return;
            }
            inBackground(() -> pump(server, client, true));
            pump(client, server, false);
        }

        private void pump(Socket from, Socket to, boolean reply) {
            byte[] buffer = new byte[16 * 1024];
            try {
                InputStream in = from.getInputStream();
                for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                    if (!reply) {
                        lastRequest = Arrays.copyOf(buffer, length);
                    }
                    if (admits(this, reply)) {
                        to.getOutputStream().write(buffer, 0, length);
                    }
                }
                // A silent link does not carry the close either.
                admits(this, false);
            } catch (IOException | InterruptedException ignored) {
                // One end has gone, which the other learns from the cut.
            } finally {
                passOnClose(this, !reply);
            }
        }

        void cut() {
            closeQuietly(client);
            closeQuietly(server);
            pipes.remove(this);
        }
    }
}
