package io.github.mcpgraft.internal.model;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.TimeZone;

/** The pattern and zone of a date, as its format annotations say. */
public final class DateStyle {
  /** The pattern, or null for ISO 8601. */
  public final String pattern;

  /** Writes the pattern; null for ISO 8601. */
  public final DateTimeFormatter formatter;

  private final ZoneId declaredZone;
  private final TypeModel types;

  /** Jackson prints and reads it, and has a zone of its own. */
  private final boolean mapped;

  /** It is a property with no format, so the mapper's format for all dates holds. */
  private final boolean usual;

  /** Looked up at the first date. Threads may race. */
  private ZoneId zone;

  private DateStyle(String declared, Annotated annotations, boolean property, TypeModel types) {
    String pattern = declared == null ? null : DatePatterns.asMeant(declared);
    formatter = formatter(pattern);
    this.pattern = formatter == null ? null : pattern;
    String zoneName = annotations.text("JsonFormat.timezone");
    boolean unset = zoneName == null || zoneName.equals("##default");
    declaredZone = unset ? literalZone(this.pattern) : TimeZone.getTimeZone(zoneName).toZoneId();
    this.types = types;
    mapped = formatter != null && annotations.text("JsonFormat.pattern") != null;
    usual = property && formatter == null && !annotations.has("DateTimeFormat");
  }

  /** The zone of zone-less input, and of a {@code Date} on its way out. */
  public ZoneId zone() {
    ZoneId known = declaredZone != null ? declaredZone : zone;
    if (known == null) {
      known = mapped ? types.patternZone() : usual ? types.propertyZone() : types.zone();
      zone = known;
    }
    return known;
  }

  /** The zone that a {@code LocalDateTime} is in. No mapper shifts one. */
  public ZoneId localZone() {
    return declaredZone != null ? declaredZone : types.zone();
  }

  /** For a value that callers send, which may be a property that the mapper reads. */
  public static DateStyle in(Annotated annotations, boolean property, TypeModel types) {
    String pattern =
        annotations.text("JsonFormat.pattern", "JSONField.format", "DateTimeFormat.pattern");
    return new DateStyle(pattern, annotations, property, types);
  }

  /** For a value that callers receive. */
  public static DateStyle out(Annotated annotations, boolean property, TypeModel types) {
    return new DateStyle(
        annotations.text("JsonFormat.pattern", "JSONField.format"), annotations, property, types);
  }

  /** A zone that the pattern prints as fixed text, as in {@code ss'Z'}, is the only true one. */
  private static ZoneId literalZone(String pattern) {
    String[] pieces = pattern == null ? new String[0] : pattern.split("'");
    for (int quoted = 1; quoted < pieces.length; quoted += 2) {
      String text = pieces[quoted].trim();
      if (text.matches("Z|UTC|GMT|(UTC|GMT)?[+-](0\\d|1[0-4]):?[0-5]\\d")) {
        return ZoneId.of(text).normalized();
      }
    }
    return null;
  }

  private static DateTimeFormatter formatter(String pattern) {
    try {
      return pattern == null ? null : DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    } catch (IllegalArgumentException notForDates) {
      // Such as fastjson's "millis", or a number's "#.00".
      return null;
    }
  }
}
