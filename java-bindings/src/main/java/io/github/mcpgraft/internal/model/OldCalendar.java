package io.github.mcpgraft.internal.model;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.SimpleTimeZone;
import java.util.TimeZone;

/**
 * The calendar by which {@code java.util.Date} is printed, parsed and stored. Unlike {@code
 * java.time} it knows no zone's history before 1900, and is Julian before October 1582.
 */
public final class OldCalendar {
  /** The last year in which the two differ. */
  private static final int LAST_YEAR = 1900;

  private static final long AGREED_SECOND = LocalDate.of(LAST_YEAR + 1, 1, 1).toEpochDay() * 86_400;

  private OldCalendar() {}

  /** Whether it may put this time at another instant than {@code java.time} does. */
  public static boolean differsAt(LocalDateTime time) {
    return time.getYear() <= LAST_YEAR;
  }

  /** The instant of the {@code Date} that shows these fields in this zone. */
  public static Instant instant(LocalDateTime fields, ZoneId zone) {
    Calendar calendar = new GregorianCalendar(timeZone(zone));
    calendar.clear();
    calendar.set(
        fields.getYear(),
        fields.getMonthValue() - 1,
        fields.getDayOfMonth(),
        fields.getHour(),
        fields.getMinute(),
        fields.getSecond());
    return Instant.ofEpochMilli(calendar.getTimeInMillis()).plusNanos(fields.getNano());
  }

  /** The fields and offset that a {@code Date} of this instant shows in a zone. */
  public static ZonedDateTime shown(Instant instant, ZoneId zone) {
    if (instant.getEpochSecond() >= AGREED_SECOND) {
      return instant.atZone(zone);
    }
    Calendar calendar = new GregorianCalendar(timeZone(zone));
    calendar.setTimeInMillis(instant.toEpochMilli());
    int year = calendar.get(Calendar.YEAR);
    LocalDate date =
        LocalDate.of(
                calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                calendar.get(Calendar.MONTH) + 1,
                1)
            .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1);
    int offset = calendar.get(Calendar.ZONE_OFFSET) + calendar.get(Calendar.DST_OFFSET);
    ZoneOffset fixed = ZoneOffset.ofTotalSeconds(offset / 1000);
    LocalTime time = instant.atOffset(fixed).toLocalTime();
    return ZonedDateTime.of(date, time, fixed);
  }

  /** Java 8 takes an offset with seconds for GMT. */
  private static TimeZone timeZone(ZoneId zone) {
    return zone instanceof ZoneOffset
        ? new SimpleTimeZone(((ZoneOffset) zone).getTotalSeconds() * 1000, zone.getId())
        : TimeZone.getTimeZone(zone);
  }
}
