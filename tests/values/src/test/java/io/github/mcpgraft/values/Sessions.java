package io.github.mcpgraft.values;

import java.util.function.Function;
import org.hibernate.Session;
import org.hibernate.SessionFactory;

/** Reads and writes a test's rows through Hibernate itself. */
final class Sessions {
  private Sessions() {}

  static <T> T inSession(SessionFactory factory, Function<Session, T> work) {
    try (Session session = factory.openSession()) {
      session.beginTransaction();
      T result = work.apply(session);
      session.getTransaction().commit();
      return result;
    }
  }
}
