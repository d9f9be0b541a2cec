package dev.stackdecoder.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stands between clients and a port on loopback. It records what they send, and can go away. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private volatile boolean away;

  public Relay(int port) throws IOException {
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            if (away) {
              client.close();
            } else {
              Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
              inBackground(() -> pass(client, server, sent));
              inBackground(() -> pass(server, client, OutputStream.nullOutputStream()));
            }
          }
        });
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // One side has closed.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private void pass(Socket from, Socket to, OutputStream record) throws IOException {
    sockets.add(from);
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] chunk = new byte[1 << 16];
      for (int n = from.getInputStream().read(chunk);
          n >= 0;
          n = from.getInputStream().read(chunk)) {
        record.write(chunk, 0, n);
        to.getOutputStream().write(chunk, 0, n);
      }
    }
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  public byte[] sent() {
    return sent.toByteArray();
  }

  /** While it is away, every connection is dropped. */
  public void setAway(boolean isAway) throws IOException {
    away = isAway;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    setAway(true);
  }
}
