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
    ZonedDateTime moment = temporal instanceof ZonedDateTime ? (ZonedDateTime) temporal : null;
    Object local = moment == null ? temporal : moment.toLocalDateTime();
    JsonOut.put(out, '"');
    if (local instanceof LocalDateTime) {
      date(out, ((LocalDateTime) local).toLocalDate());
      JsonOut.put(out, 'T');
      time(out, ((LocalDateTime) local).toLocalTime());
    } else if (local instanceof LocalDate) {
      date(out, (LocalDate) local);
    } else {
      time(out, (LocalTime) local);
    }
    if (moment != null) {
      JsonOut.raw(out, moment.getOffset().getId());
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
    JsonOut.digits(out, date.getYear() / 100, 2);
    pairs(out, date.getYear() % 100, '-', date.getMonthValue(), date.getDayOfMonth());
  }

  private static void time(Buffer out, LocalTime time) {
    pairs(out, time.getHour(), ':', time.getMinute(), time.getSecond());
    int fraction = time.getNano();
    int width = 9;
    while (width > 0 && fraction % 1000 == 0) {
      fraction /= 1000;
      width -= 3;
    }
    if (width > 0) {
      JsonOut.put(out, '.');
      JsonOut.digits(out, fraction, width);
    }
  }

  /** Three numbers of two digits each, as in {@code 09:30:15}. */
  private static void pairs(Buffer out, int first, char separator, int second, int third) {
    byte[] bytes = out.reserve(8);
    int at = out.size;
    pair(bytes, at, first);
    bytes[at + 2] = (byte) separator;
    pair(bytes, at + 3, second);
    bytes[at + 5] = (byte) separator;
    pair(bytes, at + 6, third);
    out.size = at + 8;
  }

  private static void pair(byte[] bytes, int at, int value) {
    bytes[at] = (byte) ('0' + value / 10);
    bytes[at + 1] = (byte) ('0' + value % 10);
  }
}
