package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.OldCalendar;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.temporal.UnsupportedTemporalTypeException;
import java.util.Calendar;
import java.util.Date;

/** Writes dates and times, in ISO 8601 unless their style has a pattern. */
final class Dates {
  private Dates() {}

  static void write(Buffer out, Object value, DateStyle style) {
    TemporalAccessor temporal = temporal(value, style);
    String patterned = style.formatter == null ? null : patterned(temporal, style);
    if (patterned != null) {
      JsonOut.string(out, patterned, patterned.length());
      return;
    }
    LocalDate date = temporal.query(TemporalQueries.localDate());
    LocalTime time = temporal.query(TemporalQueries.localTime());
    JsonOut.put(out, '"');
    if (date != null) {
      date(out, date);
    }
    if (date != null && time != null) {
      JsonOut.put(out, 'T');
    }
    if (time != null) {
      time(out, time);
    }
    if (temporal instanceof ZonedDateTime) {
      JsonOut.raw(out, ((ZonedDateTime) temporal).getOffset().getId());
    }
    JsonOut.put(out, '"');
  }

  private static String patterned(TemporalAccessor temporal, DateStyle style) {
    try {
      return style.formatter.format(temporal);
    } catch (UnsupportedTemporalTypeException namesFieldsItLacks) {
      return null;
    }
  }

  private static TemporalAccessor temporal(Object value, DateStyle style) {
    if (value instanceof Timestamp) {
      return OldCalendar.shown(((Timestamp) value).toInstant(), style.zone());
    }
    if (value instanceof Date) {
      return OldCalendar.shown(Instant.ofEpochMilli(((Date) value).getTime()), style.zone());
    }
    if (value instanceof LocalDateTime) {
      return (LocalDateTime) value;
    }
    // A pattern may drop the offset, and is then read back in the style's zone.
    boolean keepsZone = style.formatter == null;
    if (value instanceof Calendar) {
      Calendar calendar = (Calendar) value;
      return OldCalendar.shown(
          calendar.toInstant(), keepsZone ? calendar.getTimeZone().toZoneId() : style.zone());
    }
    if (value instanceof Instant) {
      return ((Instant) value).atZone(keepsZone ? ZoneOffset.UTC : style.zone());
    }
    if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      ZonedDateTime moment = ZonedDateTime.from((TemporalAccessor) value);
      return keepsZone ? moment : moment.withZoneSameInstant(style.zone());
    }
    return (TemporalAccessor) value;
  }

  private static void date(Buffer out, LocalDate date) {
    if (date.getYear() < 0 || date.getYear() > 9999) {
      JsonOut.raw(out, date.toString());
      return;
    }
    JsonOut.digits(out, date.getYear(), 4);
    part(out, '-', date.getMonthValue(), 2);
    part(out, '-', date.getDayOfMonth(), 2);
  }

  private static void time(Buffer out, LocalTime time) {
    JsonOut.digits(out, time.getHour(), 2);
    part(out, ':', time.getMinute(), 2);
    part(out, ':', time.getSecond(), 2);
    int fraction = time.getNano();
    int width = 9;
    while (width > 0 && fraction % 1000 == 0) {
      fraction /= 1000;
      width -= 3;
    }
    if (width > 0) {
      part(out, '.', fraction, width);
    }
  }

  private static void part(Buffer out, char separator, int value, int width) {
    JsonOut.put(out, separator);
    JsonOut.digits(out, value, width);
  }
}
