package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.sql.Timestamp;
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Date;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DateRoundTripTest extends Served {
  private final Service service = new Service();

  public static class Old {
    public Date date;
    public Timestamp stamp;
    public Calendar calendar;
    public java.sql.Date day;

    @JsonFormat(pattern = "yyyy-MM-dd")
    public Date patterned;
  }

  public static class Slips {
    @JsonFormat(pattern = "YYYY-MM-dd")
    public LocalDate week;

    @JsonFormat(pattern = "yyyy-MM-dd hh:mm")
    public Date half;

    @JsonFormat(pattern = "YYYY-mm-DD HH:MM:SS")
    public LocalDateTime all;

    @JsonFormat(pattern = "yyyy-MM-dd 'Yh' hh:mm a")
    public LocalDateTime right;
  }

  static class Service {
    volatile Old received;

    public Old keep(Old value) {
      received = value;
      return value;
    }

    public Slips slips(Slips value) {
      return value;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Asia/Shanghai", "Europe/Amsterdam", "America/New_York", "UTC"})
  void anOldDateIsTheMidnightThatSimpleDateFormatGives(String zone) throws ParseException {
    serve(b -> b.zone(ZoneId.of(zone)).readOnlyTools(service, "keep"));
    SimpleDateFormat host = new SimpleDateFormat("yyyy-MM-dd");
    host.setTimeZone(TimeZone.getTimeZone(zone));
    String[] edges = {
      "1900-01-01", "1899-12-31", "1900-06-01", "1753-01-01", "1000-01-01", "0001-01-01"
    };
    Random random = new Random(1);

    for (int i = 0; i < 60; i++) {
      String day =
          i < edges.length
              ? edges[i]
              : LocalDate.of(1400, 1, 1).plusDays(random.nextInt(200_000)).toString();
      long midnight = host.parse(day).getTime();
      String sent = "{'date':'@','stamp':'@','calendar':'@','day':'@','patterned':'@'}";
      String shown = call("keep", "{'value':" + sent.replace("@", day) + "}");
      assertThat(shown.split(day + "T00:00:00")).as(shown).hasSize(4);
      assertThat(shown).contains("'day':'" + day + "'", "'patterned':'" + day + "'");
      assertReceived(midnight);
      call("keep", "{'value':" + shown + "}");
      assertReceived(midnight);
    }
  }

  private void assertReceived(long midnight) {
    Old old = service.received;
    assertThat(new Date[] {old.date, old.stamp, old.calendar.getTime(), old.patterned})
        .extracting(Date::getTime)
        .containsOnly(midnight);
  }

  @Test
  void aPatternIsReadInTheZoneOfTheHostsMapper() throws Exception {
    serve(b -> b.jsonMapper(JSON).readOnlyTools(service, "keep"));

    assertThat(call("keep", "{'value':{'patterned':'2025-12-29'}}")).contains("2025-12-29");
    assertThat(service.received.patterned)
        .isEqualTo(JSON.readValue("{\"patterned\":\"2025-12-29\"}", Old.class).patterned);
  }

  @Test
  void aSlipInAPatternIsWrittenAsItIsRead() {
    serve(b -> b.readOnlyTools(service, "slips"));
    String value =
        "{'week':'2025-12-29','half':'2025-12-29 15:30','all':'2025-12-29 15:30:07','right':'2025-12-29 Yh 03:30 PM'}";

    assertThat(call("slips", "{'value':" + value + "}")).isEqualTo(value);
    assertThat(call("slips", "{'value':{'all':'2025-12-29T15:30:07','half':'2025-12-29T00:05'}}"))
        .isEqualTo("{'half':'2025-12-29 00:05','all':'2025-12-29 15:30:07'}");
  }
}
