package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.internal.model.Methods;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Stands for one request of ours to an endpoint. Its number is random, never leaves this process's
 * own sockets, works once, and is void once the call has ended.
 */
public final class Ticket {
  /** Holds the number, a space and the caller's address. */
  public static final String HEADER = "mcp-graft-ticket";

  /** Holds the ticket, on a request that has shown it. */
  public static final String ATTRIBUTE = Ticket.class.getName();

  private static final SecureRandom RANDOM = new SecureRandom();

  /** Static, since a container's filter knows no server. It is empty while no call runs. */
  private static final Map<String, Ticket> OPEN = new ConcurrentHashMap<>();

  /** Who calls, and from where. */
  public final Visitor visitor;

  /** The request only asks whether our filter sees it, and goes no further. */
  public final boolean isProbe;

  /** The caller's address, once the ticket has been shown. */
  public String address;

  final String number;
  final Object issuer;

  private final String target;
  private final CountDownLatch settled = new CountDownLatch(1);
  private final List<Runnable> onEnd = new CopyOnWriteArrayList<>();
  private volatile boolean redeemed;

  /** A ticket that is good for a request with this method in this application. */
  Ticket(Object issuer, Visitor visitor, String verb, String contextPath) {
    byte[] bytes = new byte[18];
    RANDOM.nextBytes(bytes);
    number = Base64.getUrlEncoder().encodeToString(bytes);
    this.issuer = issuer;
    this.visitor = visitor;
    isProbe = verb.equals("OPTIONS");
    target = verb + contextPath;
    OPEN.put(number, this);
  }

  /** Uses up the ticket that a request shows; null if it has none that is good for it. */
  public static Ticket redeem(String header, String verb, String contextPath) {
    int space = header == null ? -1 : header.indexOf(' ');
    Ticket ticket = space < 0 ? null : OPEN.get(header.substring(0, space));
    if (ticket == null || !ticket.target.equals(verb + contextPath) || !ticket.settle(true)) {
      return null;
    }
    ticket.address = header.substring(space + 1);
    return ticket;
  }

  private synchronized boolean settle(boolean isUse) {
    boolean wasOpen = OPEN.remove(number) != null;
    redeemed |= wasOpen && isUse;
    settled.countDown();
    return wasOpen;
  }

  /** Makes it void, and tells whether a request has used it. If none has, none ever will. */
  boolean withdraw() {
    settle(false);
    return redeemed;
  }

  /** Waits until it has been used or withdrawn, and tells whether it was. */
  boolean awaitSettled(long millis) throws InterruptedException {
    return settled.await(millis, TimeUnit.MILLISECONDS);
  }

  /** The ticket of a request, if this issuer's; else null. */
  static Ticket of(Object request, Object issuer, Methods methods) {
    Object found = methods.call(request, "getAttribute", ATTRIBUTE);
    return found instanceof Ticket && ((Ticket) found).issuer == issuer ? (Ticket) found : null;
  }

  /** Has something undone when the request ends. */
  void onEnd(Runnable step) {
    onEnd.add(step);
  }

  /** Undoes what the request's login has left. */
  public void end() {
    onEnd.forEach(Runnable::run);
    onEnd.clear();
  }
}
