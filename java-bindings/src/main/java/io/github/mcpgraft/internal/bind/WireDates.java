package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.TypeModel;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Spells a caller's date as the application reads one. */
final class WireDates implements Reader {
  private static final String MILLIS = "millis";
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2026, 3, 25, 14, 37, 48, 0, ZoneOffset.UTC);

  /** Tried in turn, so that those which lose least come first. */
  private static final String[] MOMENTS = {
    "yyyy-MM-dd HH:mm:ss",
    "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
    "yyyy-MM-dd'T'HH:mm:ss.SSSZ",
    "yyyy-MM-dd'T'HH:mm:ssXXX",
    "yyyy-MM-dd'T'HH:mm:ss",
    "yyyy/MM/dd HH:mm:ss",
    "yyyyMMddHHmmss",
    MILLIS,
    "yyyy-MM-dd HH:mm",
    "yyyy-MM-dd'T'HH:mm"
  };

  private static final String[] DAYS = {
    "yyyy-MM-dd", "yyyy/MM/dd", "yyyyMMdd", "dd/MM/yyyy", "MM/dd/yyyy", "dd.MM.yyyy", "dd-MM-yyyy"
  };

  private static final String[] TIMES = {"HH:mm:ss", "HH:mm", "h:mm a"};

  /** The pattern to advertise, or null. */
  final String declared;

  private final Kind kind;
  private final String name;
  private DateTimeFormatter formatter;
  private boolean asMillis;
  private ZoneId zone;

  /**
   * The spelling that the team or an annotation names, else one that the application reads back.
   *
   * @param application reads a value of this type from text or a number, or throws; null if unknown
   */
  WireDates(
      Kind kind, Site site, boolean json, TypeModel types, UnaryOperator<Object> application) {
    this.kind = kind;
    name = site.name;
    Annotated marks =
        site.annotations.only(
            mark -> json != mark.annotationType().getSimpleName().equals("DateTimeFormat"));
    DateStyle style = DateStyle.in(marks, json, types);
    zone = kind == Kind.INSTANT ? style.zone() : style.localZone();
    declared = site.rule.datePattern != null ? null : style.pattern;
    if (site.rule.datePattern != null) {
      try {
        use(site.rule.datePattern);
        spell(SAMPLE);
      } catch (IllegalArgumentException | DateTimeException unfit) {
        throw site.misuse("cannot have the datePattern \"%s\".", site.rule.datePattern);
      }
    } else if (style.pattern != null) {
      formatter = style.formatter;
    } else if (marks.says("DATE", "DateTimeFormat.iso")) {
      use(DAYS[0]);
    } else if (marks.says("DATE_TIME", "DateTimeFormat.iso")) {
      use(kind == Kind.INSTANT ? MOMENTS[1] : "yyyy-MM-dd'T'HH:mm:ss.SSS");
    } else if (application != null && !marks.has("DateTimeFormat")) {
      ask(application);
    }
  }

  private void use(String pattern) {
    asMillis = MILLIS.equals(pattern);
    formatter =
        pattern == null || asMillis ? null : DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
  }

  private void ask(UnaryOperator<Object> application) {
    // ISO 8601 comes first where it has no zone to lose. A moment's zone is best asked without one.
    List<String> patterns = new ArrayList<>();
    if (kind != Kind.INSTANT) {
      patterns.add(null);
    }
    Collections.addAll(patterns, kind == Kind.TIME ? TIMES : kind == Kind.DATE ? DAYS : MOMENTS);
    if (kind == Kind.INSTANT || kind == Kind.LOCAL_DATE_TIME) {
      Collections.addAll(patterns, DAYS);
    }
    for (String pattern : patterns) {
      use(pattern);
      try {
        if (readsBack(application)) {
          return;
        }
      } catch (Exception notThisOne) {
        // The next may do.
      }
    }
    use(null);
  }

  /** Whether what the application reads is spelt the same again. It settles the zone. */
  private boolean readsBack(UnaryOperator<Object> application) {
    Object sent = spell(SAMPLE.withZoneSameInstant(zone));
    Object read = application.apply(sent);
    if (kind != Kind.INSTANT) {
      return sent.equals(spell((TemporalAccessor) read));
    }
    Instant moment =
        read instanceof Date
            ? Instant.ofEpochMilli(((Date) read).getTime())
            : read instanceof Calendar
                ? ((Calendar) read).toInstant()
                : Instant.from((TemporalAccessor) read);
    List<ZoneId> zones = new ArrayList<>(Arrays.asList(zone, ZoneId.systemDefault()));
    for (int quarters = -48; quarters <= 56; quarters++) {
      zones.add(ZoneOffset.ofTotalSeconds(quarters * 900));
    }
    for (ZoneId candidate : zones) {
      if (sent.equals(spell(moment.atZone(candidate)))) {
        zone = candidate;
        return true;
      }
    }
    return false;
  }

  @Override
  public Object read(Checked in) {
    Class<?> type = kind == Kind.INSTANT ? ZonedDateTime.class : LocalDateTime.class;
    Object value = new DateReader(kind, type, zone, name).read(in);
    if (value instanceof ZonedDateTime) {
      // ISO 8601 can carry the caller's own offset.
      return spell(
          formatter == null
              ? (ZonedDateTime) value
              : ((ZonedDateTime) value).withZoneSameInstant(zone));
    }
    // A pattern may have more fields than the value.
    return spell(
        value instanceof LocalTime
            ? (LocalTime) value
            : (value instanceof LocalDate
                    ? ((LocalDate) value).atStartOfDay()
                    : (LocalDateTime) value)
                .atZone(zone.getRules().getOffset(SAMPLE.toInstant())));
  }

  private Object spell(TemporalAccessor value) {
    if (asMillis) {
      return (kind == Kind.INSTANT
              ? Instant.from(value)
              : LocalDateTime.from(value).atZone(zone).toInstant())
          .toEpochMilli();
    } else if (formatter != null) {
      return formatter.format(value);
    }
    switch (kind) {
      case DATE:
        return DateTimeFormatter.ISO_LOCAL_DATE.format(value);
      case TIME:
        return DateTimeFormatter.ISO_LOCAL_TIME.format(value);
      case LOCAL_DATE_TIME:
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value);
      default:
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(value);
    }
  }
}
