package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.github.mcpgraft.ToolException;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.text.SimpleDateFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A method gets from a tool's caller what it gets from a request's body. */
class MapperAgreementTest extends Served {
  private static final TimeZone DENVER = TimeZone.getTimeZone("America/Denver");

  private final Service service = new Service();

  public static class Visit {
    public Date at;
    public Timestamp stamp;
    public List<Date> earlier;
    public Map<String, Date> named;
    public Number count;

    @JsonDeserialize(using = Cents.class)
    public Long fee;
  }

  public static class Cents extends JsonDeserializer<Long> {
    @Override
    public Long deserialize(JsonParser parser, DeserializationContext context) throws IOException {
      if (parser.getText().equals("free")) {
        throw new ToolException("Nothing is free.");
      }
      if (parser.getText().equals("usual")) {
        throw new IOException("The price list is gone.");
      }
      return new BigDecimal(parser.getText()).movePointRight(2).longValueExact();
    }
  }

  static class Service {
    volatile Visit received;

    public Visit keep(Visit visit) {
      received = visit;
      return visit;
    }
  }

  private void assertReadAsBy(ObjectMapper mapper, String json) throws IOException {
    Visit expected = mapper.readValue(json.replace('\'', '"'), Visit.class);
    call("keep", "{'visit':" + json + "}");
    assertThat(service.received).usingRecursiveComparison().isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"true,false", "false,true", "true,true"})
  void aDateWithNoOffsetIsInTheMappersZone(boolean onMapper, boolean onFormat) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    if (onFormat) {
      SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd'T'HH:mm:ss");
      format.setTimeZone(onMapper ? TimeZone.getTimeZone("Asia/Tokyo") : DENVER);
      mapper.setDateFormat(format);
    }
    if (onMapper) {
      mapper.setTimeZone(DENVER);
    }
    serve(b -> b.jsonMapper(mapper).readOnlyTools(service, "keep"));
    String sent = "{'at':'@','stamp':'@','earlier':['@'],'named':{'a':'@'}}";
    assertReadAsBy(mapper, sent.replace("@", "2024-01-02T00:00:00"));
    assertThat(call("keep", "{'visit':{'at':'2024-07-02 09:30'}}"))
        .isEqualTo("{'at':'2024-07-02T09:30:00-06:00'}");
  }

  @Test
  void theTeamsZoneComesBeforeTheMappers() {
    ObjectMapper mapper = new ObjectMapper().setTimeZone(DENVER);
    ZoneId zone = ZoneOffset.ofHours(3);
    serve(b -> b.zone(zone).jsonMapper(mapper).readOnlyTools(service, "keep"));
    assertThat(call("keep", "{'visit':{'at':'2024-07-02 09:30'}}"))
        .isEqualTo("{'at':'2024-07-02T09:30:00+03:00'}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "-2147483648", "2147483648", "9223372036854775808"})
  void aWholeNumberIsOfTheMappersClass(String number) throws IOException {
    serve(b -> b.readOnlyTools(service, "keep"));
    call("keep", "{'visit':{'count':" + number + "}}");
    assertThat(service.received.count)
        .isEqualTo(new ObjectMapper().readValue(number, Number.class));
  }

  @ParameterizedTest
  @CsvSource({
    "abc,fee is not valid",
    "1.234,fee is not valid: Rounding necessary",
    "free,Nothing is free.",
    "usual,The call failed because of an internal error."
  })
  void aDeserializersRefusalNamesItsProperty(String fee, String message) {
    serve(b -> b.readOnlyTools(service, "keep"));
    assertThat(failure("keep", "{'visit':{'fee':'" + fee + "'}}")).startsWith(message);
  }
}
