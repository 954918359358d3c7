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

  /** The zone of zone-less input, and of a {@code Date} on its way out. */
  public final ZoneId zone;

  private DateStyle(String pattern, Annotated annotations, ZoneId serverZone) {
    formatter = formatter(pattern);
    this.pattern = formatter == null ? null : pattern;
    String zoneName = annotations.text("JsonFormat.timezone");
    boolean unset = zoneName == null || zoneName.equals("##default");
    zone = unset ? serverZone : TimeZone.getTimeZone(zoneName).toZoneId();
  }

  /** For a value that callers send. */
  public static DateStyle in(Annotated annotations, ZoneId serverZone) {
    String pattern =
        annotations.text("JsonFormat.pattern", "JSONField.format", "DateTimeFormat.pattern");
    return new DateStyle(pattern, annotations, serverZone);
  }

  /** For a value that callers receive. */
  public static DateStyle out(Annotated annotations, ZoneId serverZone) {
    return new DateStyle(
        annotations.text("JsonFormat.pattern", "JSONField.format"), annotations, serverZone);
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
