package io.github.mcpgraft.internal.render;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The ways in which a database refuses a change. A driver's message quotes SQL and other rows, so
 * only the names of columns and constraints are taken from it.
 */
enum BrokenConstraint {
  UNIQUE(
      "another record already has this value%s. Use a different value, or work with that record.",
      "23505 23000/1062 23000/1586 23000/1 23000/2601 23000/2627",
      "Duplicate entry '|Unique index or primary key violation|violates unique constraint \""
          + "|ORA-00001:|Cannot insert duplicate key|UNIQUE constraint failed:"
          + "|unique constraint or index violation|caused a duplicate key value"),
  NO_PARENT(
      "it refers to a record that does not exist%s. Look up a valid id, or create that record first.",
      "23506 23000/1452 23000/1216 23000/2291",
      "Cannot add or update a child row|ORA-02291:|foreign key no parent"
          + "|insert or update on table \"|INSERT on table '|conflicted with the FOREIGN KEY"),
  HAS_CHILDREN(
      "other records still refer to this one%s. Remove or reassign those first.",
      "23504 23001 23000/1451 23000/1217 23000/2292",
      "Cannot delete or update a parent row|ORA-02292:|foreign key no action"
          + "|update or delete on table \"|DELETE on table '|conflicted with the REFERENCE"),
  /** Several databases have one code for both of the above. */
  REFERENCE(
      "it refers to a record that does not exist, or other records still refer to this one%s."
          + " Check the ids.",
      "23503 23000/547",
      "Referential integrity constraint violation:|FOREIGN KEY constraint failed"
          + "|caused a violation of foreign key constraint"),
  NOT_NULL(
      "a required value is missing%s. Give one.",
      "23502 23000/1048 HY000/1364 23000/1400 72000/1407 23000/515",
      "Column '\\w+' cannot (be null|accept a NULL)|Field '\\w+' doesn't have a default value"
          + "|NULL not allowed for column|violates not-null constraint|ORA-0140[07]:"
          + "|Cannot insert the value NULL into|NOT NULL (check )?constraint( failed:|;| ;)"
          + "|not-null property references a null"),
  TOO_LONG(
      "a value is too long%s. Shorten it.",
      "22001 72000/12899 S0001/2628",
      "Data too long for column '|Value too long for column \"|value too long for type |ORA-12899:"
          + "|String or binary data would be truncated|string data, right truncation"
          + "|A truncation error was encountered"),
  CHECK(
      "a value is outside what it allows%s. Use a different value.",
      "23513 23514 HY000/3819 23000/4025 23000/2290",
      "Check constraint violation:|violates check constraint \"|ORA-02290:|CHECK constraint failed:"
          + "|conflicted with the CHECK|Check constraint '\\w+' is violated|CONSTRAINT `[\\w.]+` failed for");

  private static final int MOST_FAILURES = 32;
  private static final int MOST_READ = 1 << 14;
  private static final String NAME = "[\\p{L}_][\\p{L}\\d_$#.]{0,127}";
  private static final String NAMES = "([\\p{L}_][\\p{L}\\d_$#., `\"]{0,200})";

  /**
   * Each is tied to its driver's own words, so that no value in the message can pass for a name.
   */
  private static final Pattern COLUMN =
      Pattern.compile(
          String.join(
              "|",
              "key violation: \"[^(\\n]{0,300} ON " + NAME + "\\(" + NAMES + "\\)",
              "FOREIGN KEY ?\\(`?" + NAMES + "\\) REFERENCES",
              "(?m:^  Detail: Key \\()" + NAMES + "$",
              "(?:too long for|not allowed for|null value in|NULL into) column ['\"](" + NAME + ")",
              "(?:Column|Field) '(" + NAME + ")' +(?:cannot|doesn't)",
              "table: " + NAME + " column: (" + NAME + ")",
              "ORA-(?:0140[07]|12899): [^\"]{0,60}\"\\w+\"\\.\"\\w+\"\\.\"(" + NAME + ")\"",
              "(?:UNIQUE|NULL) constraint failed: " + NAMES,
              "references a null or transient value ?: (" + NAME + ")"));

  private static final Pattern CONSTRAINT =
      Pattern.compile(
          String.join(
              "|",
              "(?m:' for key '(" + NAME + ")'$)",
              "(?:violates (?:unique|foreign key|check)|KEY|REFERENCE|CHECK|of foreign key|Check)"
                  + " constraint ['\"]("
                  + NAME
                  + ")",
              "constraint violation: \"(" + NAME + "):",
              "CONSTRAINT `(" + NAME + ")`",
              "index identified by '(" + NAME + ")'",
              "; (" + NAME + ") table: ",
              "ORA-0\\d{4}: [^(]{0,60}\\((" + NAME + ")\\)"));

  /** The length, in the words of H2, PostgreSQL and Oracle. */
  private static final Pattern LENGTH =
      Pattern.compile(
          "too long for (?:column \"|type )[\\w ]{1,200}\\((\\d{1,9})\\)|, maximum: (\\d{1,9})\\)");

  private final String advice;

  /** An SQLState, and after a slash the vendor's code where the state says too little. */
  private final List<String> codes;

  /** For a message that has lost its exception, or whose code stands for several kinds. */
  private final Pattern words;

  BrokenConstraint(String advice, String codes, String words) {
    this.advice = advice;
    this.codes = Arrays.asList(codes.split(" "));
    this.words = Pattern.compile(words);
  }

  /** What to tell the caller; null if the failure is no such refusal. */
  static String describe(Throwable failure) {
    List<Throwable> all = carriedBy(failure);
    // The driver's own exception is innermost, and has the least beside the database's words.
    for (int i = all.size() - 1; i >= 0; i--) {
      BrokenConstraint kind =
          all.get(i) instanceof SQLException ? of((SQLException) all.get(i)) : null;
      if (kind != null) {
        return kind.sentence(textOf(all.get(i)));
      }
    }
    // A state that says something else is believed, since its message may quote any text.
    if (all.stream()
        .anyMatch(
            one -> one instanceof SQLException && ((SQLException) one).getSQLState() != null)) {
      return null;
    }
    for (int i = all.size() - 1; i >= 0; i--) {
      String text = textOf(all.get(i));
      BrokenConstraint kind = quotedIn(text);
      if (kind != null) {
        return kind.sentence(text);
      }
    }
    return null;
  }

  /** Whether a message quotes a database's refusal, and so perhaps its SQL or another row. */
  static boolean isQuotedIn(String message) {
    return quotedIn(message) != null;
  }

  /** A batch chains its failures, and a transaction manager may add its own as suppressed. */
  private static List<Throwable> carriedBy(Throwable failure) {
    List<Throwable> all = new ArrayList<>();
    all.add(failure);
    for (int i = 0; i < all.size() && all.size() < MOST_FAILURES; i++) {
      Throwable next = all.get(i);
      List<Throwable> inner = new ArrayList<>();
      inner.add(next.getCause());
      if (next instanceof SQLException) {
        inner.add(((SQLException) next).getNextException());
      } else if (next.getClass().getSimpleName().endsWith("RollbackException")) {
        inner.addAll(Arrays.asList(next.getSuppressed()));
      }
      inner.stream().filter(one -> one != null && !all.contains(one)).forEach(all::add);
    }
    return all;
  }

  private static String textOf(Throwable failure) {
    String text = String.valueOf(failure.getMessage());
    return text.substring(0, Math.min(text.length(), MOST_READ));
  }

  private static BrokenConstraint of(SQLException failure) {
    String state = failure.getSQLState();
    String code = state + "/" + failure.getErrorCode();
    for (BrokenConstraint kind : values()) {
      if (kind.codes.contains(state) || kind.codes.contains(code)) {
        return kind.refined(failure);
      }
    }
    return null;
  }

  private BrokenConstraint refined(SQLException failure) {
    if (this == TOO_LONG) {
      // MySQL's driver gives this state to every value that does not fit, such as a wrong date.
      boolean isOtherMisfit = Arrays.asList(1264, 1292, 1366).contains(failure.getErrorCode());
      return isOtherMisfit ? CHECK : this;
    } else if (this != REFERENCE) {
      return this;
    } else if (failure.getErrorCode() == 23503) {
      // H2, which has 23506 for a missing parent.
      return HAS_CHILDREN;
    }
    BrokenConstraint said = quotedIn(textOf(failure));
    return said == NO_PARENT || said == HAS_CHILDREN || said == CHECK ? said : this;
  }

  /** The kind whose words come first, since values come after a database's own words. */
  private static BrokenConstraint quotedIn(String text) {
    BrokenConstraint first = null;
    int start = text.length();
    for (BrokenConstraint kind : values()) {
      Matcher found = kind.words.matcher(text);
      if (found.find() && found.start() < start) {
        first = kind;
        start = found.start();
      }
    }
    return first;
  }

  private String sentence(String message) {
    // MySQL puts the value ahead of the key's name.
    int key =
        withoutValues(message).contains("Duplicate entry '")
            ? message.lastIndexOf("' for key '")
            : -1;
    String text = key >= 0 ? message.substring(key) : withoutValues(message);
    // The column of a reference to this record is another table's, which the caller did not set.
    String column = this == HAS_CHILDREN ? null : firstGroup(COLUMN, text);
    String constraint = firstGroup(CONSTRAINT, text);
    String length = this == TOO_LONG ? firstGroup(LENGTH, text) : null;
    List<String> details = new ArrayList<>();
    if (column != null) {
      details.add("column " + column.replaceAll("[`\"]| NULLS (FIRST|LAST)| DESC|[\\w$]+\\.", ""));
    } else if (constraint != null) {
      details.add("constraint " + constraint);
    }
    if (length != null) {
      details.add("at most " + length + " characters");
    }
    return "The database refused the change: "
        + String.format(advice, details.isEmpty() ? "" : " (" + String.join(", ", details) + ")");
  }

  /** Cuts a message where its driver goes on to a statement or a row. */
  private static String withoutValues(String message) {
    return message
        .split(
            "; SQL statement:|\\)=\\(| VALUES \\(|Failing row contains| for key \\(| trying to shrink |; value: |key value is \\(|Truncated value:",
            2)[0];
  }

  private static String firstGroup(Pattern pattern, String text) {
    Matcher found = pattern.matcher(text);
    for (int i = found.find() ? found.groupCount() : 0; i > 0; i--) {
      if (found.group(i) != null) {
        return found.group(i);
      }
    }
    return null;
  }
}
