package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.mcpgraft.McpResource;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Annotations whose meaning depends on the host's mapper. */
class HostAnnotationsTest extends Served {
  public static class Stamps {
    @JsonFormat(pattern = "yyyy-MM-dd'T'HH:mm:ss'Z'")
    public Date zulu;

    @JsonFormat(pattern = "yyyy-MM-dd HH:mm 'GMT'")
    public Date gmt;

    @JsonFormat(pattern = "yyyy-MM-dd HH:mm'+02:00'")
    public Date offset;

    @JsonFormat(pattern = "yyyy-MM-dd'T'HH:mm")
    public Date local;
  }

  @JsonFilter("staff")
  public static class Staff {
    public String name = "Ann";
    public int salary = 9;
  }

  @JsonFilter("row")
  public static class Row extends HashMap<String, Object> {
    private static final long serialVersionUID = 1L;
  }

  public static class Address {
    public String city = "Oslo";
    public String street = "Private 1";
  }

  public static class Team {
    public String title = "Sales";
    public Staff lead = new Staff();

    @JsonFilter("address")
    public Address address = new Address();
  }

  public static class Office {
    Stamps received;

    public Stamps stamp(Stamps stamps) {
      received = stamps;
      return stamps;
    }

    public List<Staff> staff() {
      return Collections.singletonList(new Staff());
    }

    public Team team() {
      return new Team();
    }

    @McpResource(uri = "office://lead")
    public Staff lead() {
      return new Staff();
    }
  }

  @Test
  void aZoneThatThePatternQuotesHoldsInBothDirections() {
    Office office = new Office();
    serve(b -> b.zone(ZoneId.of("Asia/Shanghai")).readOnlyTools(office, "stamp"));
    String stamps =
        "{'zulu':'2026-03-01T00:00:00Z','gmt':'2026-03-01 00:00 GMT','offset':'2026-03-01 02:00+02:00','local':'2026-03-01T08:00'}";

    assertThat(call("stamp", "{'stamps':" + stamps + "}")).isEqualTo(stamps);
    Stamps got = office.received;
    assertThat(new Date[] {got.zulu, got.gmt, got.offset, got.local})
        .containsOnly(Date.from(Instant.parse("2026-03-01T00:00:00Z")));
  }

  @Test
  void aFilteredResultNeedsItsPropertiesNamed() {
    assertThat(problems(b -> b.readOnlyTools(new Office(), "staff")))
        .contains("whose @JsonFilter the mapper does not have", "view(Staff.class, ...)");
    assertThat(problems(b -> b.resources(new Office()))).contains("lead", "@JsonFilter");

    serve(new Office(), "staff", t -> t.outputs("name"));
    assertThat(call("it", "{}")).isEqualTo("[{'name':'Ann'}]");
  }

  @Test
  void whatIsFilteredDeeperShowsOnlyWhatIsNamed() {
    serve(new Office(), "team", t -> {});
    assertThat(call("it", "{}")).isEqualTo("{'title':'Sales'}");
    assertThat(note("it", "{}")).contains("lead, address");
    assertThat(log)
        .anyMatch(
            record -> record.getMessage().contains("Team.address (Address), Team.lead (Staff)"));

    serve(new Office(), "team", t -> t.outputs("lead.name", "address.city"));
    assertThat(call("it", "{}")).isEqualTo("{'lead':{'name':'Ann'},'address':{'city':'Oslo'}}");

    serve(
        b ->
            b.view(Staff.class, "name")
                .view(Address.class, "city")
                .readOnlyTools(new Office(), "team"));
    assertThat(call("team", "{}"))
        .isEqualTo("{'title':'Sales','lead':{'name':'Ann'},'address':{'city':'Oslo'}}");

    assertThat(
            problems(b -> b.tool("it", new Office(), "team", t -> t.readOnly().outputs("address"))))
        .contains("Team.address is under a @JsonFilter");
  }

  @Test
  void aFilteredValueOfAnUndeclaredTypeShowsNothing() {
    Row row = new Row();
    row.put("salary", 9);

    for (Object filtered : new Object[] {new Staff(), row}) {
      assertThat(rendered(Collections.singletonMap("staff", filtered))).isEqualTo("{}");
      assertThat(note("it", "{}")).contains("staff");
    }
  }
}
