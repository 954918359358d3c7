package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns what was thrown into words fit for the caller. */
public final class Failures {
  private static final int MOST_CAUSES = 16;
  private static final int MOST_VIOLATIONS = 10;
  private static final int LONGEST_MESSAGE = 1000;
  private static final String[] NOT_FOUND = {
    "org.springframework.dao.EmptyResultDataAccessException",
    "org.springframework.orm.ObjectRetrievalFailureException",
    "org.hibernate.ObjectNotFoundException",
    "javax.persistence.EntityNotFoundException",
    "javax.persistence.NoResultException",
    "jakarta.persistence.EntityNotFoundException",
    "jakarta.persistence.NoResultException"
  };
  private static final String[] STALE = {
    "org.springframework.dao.OptimisticLockingFailureException",
    "org.hibernate.StaleStateException",
    "org.hibernate.OptimisticLockException",
    "org.hibernate.dialect.lock.OptimisticEntityLockException",
    "org.eclipse.persistence.exceptions.OptimisticLockException",
    "javax.persistence.OptimisticLockException",
    "jakarta.persistence.OptimisticLockException"
  };
  private static final String[] INTERNAL = {
    "java.lang.Error",
    "java.lang.NullPointerException",
    "java.io.IOException",
    "java.sql.SQLException",
    "javax.persistence.PersistenceException",
    "jakarta.persistence.PersistenceException",
    "org.springframework.dao.DataAccessException",
    "org.springframework.transaction.TransactionException",
    "org.hibernate.HibernateException",
    "org.apache.ibatis.exceptions.PersistenceException",
    "org.jooq.exception.DataAccessException",
    "org.apache.dubbo.rpc.RpcException",
    "com.alibaba.dubbo.rpc.RpcException"
  };

  private final Map<Class<?>, Function<Throwable, String>> mappings;

  private final Failures wider;

  /** Mappings that are tried before the wider ones, which may be null. */
  public Failures(Failures wider, Map<Class<?>, Function<Throwable, String>> mappings) {
    this.wider = wider;
    this.mappings = mappings;
  }

  /**
   * The failure for a reason that the host gave as a value, which is shown on the same terms as an
   * exception's message.
   */
  public static RuntimeException reported(String reason) {
    return revealsInternals(reason)
        ? new IllegalStateException(reason)
        : new ToolException(tidy(reason));
  }

  /** The words for a failure of the named tool. What they leave out is logged. */
  public String describe(String name, Throwable thrown) {
    if (thrown instanceof Unsendable) {
      return "The method ran, but its result could not be sent. Do not repeat a write without checking the current state. "
          + reference(name + " ran, but its result could not be sent", thrown.getCause());
    }
    String shown = shown(causes(thrown));
    if (shown == null) {
      return "The call failed because of an internal error. " + reference(name + " failed", thrown);
    }
    Log.MAIN.log(Log.Level.DEBUG, name + " failed", thrown);
    return Secrets.scrub(shown);
  }

  private static String reference(String event, Throwable cause) {
    String reference = UUID.randomUUID().toString().substring(0, 8);
    Log.MAIN.error(event + " (reference " + reference + ")", cause);
    return "The server's log has the details under reference " + reference + ".";
  }

  /** The failure and its causes, from the first that does more than carry another. */
  private static List<Throwable> causes(Throwable thrown) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable next = thrown;
        next != null && causes.size() < MOST_CAUSES;
        next = next.getCause()) {
      causes.add(next);
    }
    while (causes.size() > 1 && onlyCarries(causes.get(0))) {
      causes.remove(0);
    }
    return causes;
  }

  private static boolean onlyCarries(Throwable failure) {
    return failure instanceof InvocationTargetException
        || failure instanceof UndeclaredThrowableException
        || failure instanceof ExecutionException
        || failure instanceof CompletionException
        || (failure.getClass() == RuntimeException.class
            && failure.getCause().toString().equals(failure.getMessage()));
  }

  private String shown(List<Throwable> causes) {
    String message = causes.get(0).getMessage();
    if (causes.get(0) instanceof ToolException && hasText(message)) {
      return message;
    }
    for (Throwable cause : causes) {
      String known = known(cause);
      if (known != null) {
        return known;
      }
    }
    String refusal = BrokenConstraint.describe(causes.get(0));
    if (refusal != null) {
      return refusal;
    }
    for (Throwable cause : causes) {
      if (Reflect.is(cause.getClass(), INTERNAL)) {
        return null;
      }
      // An exception made from a cause alone takes that one's class and message for its own.
      message = cause.toString().equals(message) ? cause.getMessage() : message;
    }
    return hasText(message) && !revealsInternals(message) ? tidy(message) : null;
  }

  private String known(Throwable cause) {
    for (Failures level = this; level != null; level = level.wider) {
      for (Class<?> type : Reflect.supertypes(cause.getClass())) {
        String mapped =
            level.mappings.containsKey(type) ? level.mappings.get(type).apply(cause) : null;
        if (hasText(mapped)) {
          return mapped;
        }
      }
    }
    if (Reflect.is(cause.getClass(), STALE)) {
      return "The record has changed since it was read. Read it again before repeating the change.";
    }
    if (Reflect.is(cause.getClass(), "cn.dev33.satoken.exception.NotLoginException")) {
      // Its own message quotes the token.
      return "Access is denied: the caller is not signed in to the application.";
    }
    if (Reflect.is(
        cause.getClass(),
        "javax.ws.rs.WebApplicationException",
        "jakarta.ws.rs.WebApplicationException")) {
      Object response = Reflect.call(cause, "getResponse");
      Object entity = Wrappers.entityOf(response);
      String reason = Wrappers.reason((Integer) Reflect.call(response, "getStatus"), entity);
      if (entity != null && !revealsInternals(reason)) {
        return tidy(reason);
      }
    }
    if (isNotFound(cause)) {
      return "Not found: no record matches these arguments.";
    }
    if (Reflect.is(
        cause.getClass(),
        "javax.validation.ConstraintViolationException",
        "jakarta.validation.ConstraintViolationException")) {
      Collection<?> violations = (Collection<?>) Reflect.call(cause, "getConstraintViolations");
      return violations == null || violations.isEmpty() ? null : violations("", violations);
    }
    return null;
  }

  /** Violations as sentences. The rejected values are left out, since they may be secrets. */
  public static String violations(String prefix, Collection<?> violations) {
    List<String> sentences = new ArrayList<>();
    for (Object violation : violations) {
      String path = Reflect.call(violation, "getPropertyPath").toString();
      String whole = prefix.isEmpty() || path.isEmpty() ? prefix + path : prefix + "." + path;
      sentences.add((whole.isEmpty() ? "" : whole + ": ") + Reflect.call(violation, "getMessage"));
    }
    Collections.sort(sentences);
    return String.join("\n", sentences.subList(0, Math.min(sentences.size(), MOST_VIOLATIONS)));
  }

  static boolean isNotFound(Throwable failure) {
    return Reflect.is(failure.getClass(), NOT_FOUND);
  }

  private static boolean hasText(String message) {
    return message != null && !message.trim().isEmpty();
  }

  /**
   * Old code often copies a database's or a stack trace's text into a message, and drops the cause.
   */
  private static boolean revealsInternals(String message) {
    return Patterns.INTERNALS.matcher(message).find() || BrokenConstraint.isQuotedIn(message);
  }

  /** A message of modest length, without its secrets. */
  static String tidy(String message) {
    String text = Secrets.scrubMessage(message);
    return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text;
  }

  /** Compiled at the first failure, not at start-up. */
  private static final class Patterns {
    static final Pattern INTERNALS =
        Pattern.compile(
            "### (Error|SQL|Cause)|SQL\\w{0,40}Exception|bad SQL grammar|SQL \\[|nested exception is|jdbc:\\w"
                + "|java\\.(io|net|sql)\\.\\w{1,40}Exception|NullPointerException|\\n\\tat ");
  }

  /** The method returned, and what went wrong came after. */
  public static final class Unsendable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The cause goes to the log only. */
    public Unsendable(Throwable cause) {
      super("The result could not be sent.", cause);
    }
  }
}
