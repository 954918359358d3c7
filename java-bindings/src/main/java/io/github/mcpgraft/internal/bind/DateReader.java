package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.OldCalendar;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/** Reads a date, a time or both. */
final class DateReader implements Reader {
  private final Kind kind;
  private final Class<?> type;
  private final ZoneId zone;
  private final String name;

  DateReader(Kind kind, Class<?> type, DateStyle style, String name) {
    this(kind, type, type == LocalDateTime.class ? style.localZone() : style.zone(), name);
  }

  DateReader(Kind kind, Class<?> type, ZoneId zone, String name) {
    this.kind = kind;
    this.type = type;
    this.zone = zone;
    this.name = name;
  }

  /** Whether a class of this kind can be made: a host's subclass of {@code Date} cannot. */
  static boolean makes(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  @Override
  public Object read(Checked in) {
    LocalDate date = kind == Kind.TIME ? null : LocalDate.of(in.u16(), in.u8(), in.u8());
    if (kind == Kind.DATE) {
      return date;
    }
    LocalTime time = LocalTime.of(in.u8(), in.u8(), in.u8(), in.i32());
    if (kind == Kind.TIME) {
      return time;
    }
    LocalDateTime local = date.atTime(time);
    int zoneForm = in.u8();
    boolean isOld =
        OldCalendar.differsAt(local)
            && (Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type));
    if (zoneForm == 0 && isOld) {
      return convert(OldCalendar.instant(local, zone).atZone(zone));
    }
    if (zoneForm == 0) {
      return kind == Kind.LOCAL_DATE_TIME ? local : convert(inOwnZone(local));
    }
    ZonedDateTime given = local.atZone(ZoneOffset.ofTotalSeconds(in.i32()));
    ZonedDateTime moment = zoneForm == 1 ? given : inRegion(given, in.string());
    return convert(
        isOld ? OldCalendar.instant(local, given.getOffset()).atZone(moment.getZone()) : moment);
  }

  private ZonedDateTime inOwnZone(LocalDateTime local) {
    // A bare date means the start of that day, even where the clocks skip midnight.
    if (zone.getRules().getValidOffsets(local).size() != 1
        && !local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new ToolException(
          String.format(
              "%s is ambiguous: the clocks of %s change at %s. Add an offset, as in %s.",
              name, zone, local, local.atZone(zone).toOffsetDateTime()));
    }
    return local.atZone(zone);
  }

  private ZonedDateTime inRegion(ZonedDateTime given, String region) {
    try {
      return ZonedDateTime.ofStrict(given.toLocalDateTime(), given.getOffset(), ZoneId.of(region));
    } catch (DateTimeException e) {
      throw new ToolException(
          name
              + " names a zone that is unknown, or that does not have this offset then. Send the offset alone.");
    }
  }

  private Object convert(ZonedDateTime moment) {
    if (type == Date.class) {
      return Date.from(moment.toInstant());
    } else if (type == LocalDateTime.class) {
      return moment.withZoneSameInstant(zone).toLocalDateTime();
    } else if (type == Instant.class) {
      return moment.toInstant();
    } else if (type == OffsetDateTime.class) {
      return moment.toOffsetDateTime();
    } else if (type == Timestamp.class) {
      return Timestamp.from(moment.toInstant());
    } else if (type == ZonedDateTime.class) {
      return moment;
    }
    Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(moment.getZone()));
    calendar.setTimeInMillis(moment.toInstant().toEpochMilli());
    return calendar;
  }
}
