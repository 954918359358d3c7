package io.github.mcpgraft.internal.host.identity;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The latest logins, for calls that start on another thread than their request's. A lookup by name
 * would not do: two logins of one name can differ in tenant or authorities.
 */
final class LoginTickets {
  private static final int KEPT = 4096;
  private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final AtomicReferenceArray<Ticket> ring = new AtomicReferenceArray<>(KEPT);

  /** The random start keeps another replica's ticket from matching here. */
  private final AtomicLong last = new AtomicLong(ThreadLocalRandom.current().nextLong() >>> 2);

  String issue(Login login, String name) {
    Ticket ticket = new Ticket(last.incrementAndGet(), name, login);
    ring.set((int) (ticket.number % KEPT), ticket);
    return Long.toString(ticket.number);
  }

  /** Null if there is no ticket, or it is too old. */
  Login redeem(String text, String name) {
    if (text == null) {
      return null;
    }
    long number = Long.parseLong(text);
    Ticket ticket = ring.get((int) (number % KEPT));
    boolean valid =
        ticket != null
            && ticket.number == number
            && ticket.name.equals(name)
            && System.nanoTime() - ticket.issued < LIFE_NANOS;
    return valid ? ticket.login : null;
  }

  private static final class Ticket {
    final long number;
    final String name;
    final Login login;
    final long issued = System.nanoTime();

    Ticket(long number, String name, Login login) {
      this.number = number;
      this.name = name;
      this.login = login;
    }
  }
}
