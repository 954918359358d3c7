package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.values.LoadFirstTest.Address;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import lombok.Data;
import lombok.Getter;
import lombok.ToString;
import org.junit.jupiter.api.Test;

/** What the copy of a stored object holds, beyond plain beans. */
class LoadFirstCopyTest extends Served {
  @Getter
  @ToString
  public static class Label {
    private final Long id;
    private final String name;
    @JsonIgnore private final String slug;

    @JsonCreator
    Label(@JsonProperty("id") Long id, @JsonProperty("name") String name) {
      this.id = id;
      this.name = name;
      slug = "/" + name;
    }
  }

  @Data
  public static class Meter {
    private Long id = 1L;
    private Optional<Address> place = Optional.of(new Address());
    private AtomicInteger count = new AtomicInteger();
    private AtomicReference<Address> last = new AtomicReference<>(new Address());
    private BitSet flags = new BitSet();
    private StringBuilder log = new StringBuilder();
  }

  static class Meters {
    public String label(Label label) {
      return label.slug;
    }

    public String spoil(Meter meter) {
      Address place = meter.place.get();
      meter.count.incrementAndGet();
      meter.last.get().setCity("Bonn");
      meter.flags.set(1);
      meter.log.append("spoilt");
      String seen = place.getCity() + " " + place.getStreet();
      place.setStreet("spoilt");
      throw new ToolException(seen);
    }
  }

  @Test
  void whatAConstructorDerivesFollowsTheChange() {
    serve(
        new Meters(),
        "label",
        t -> t.writes().loadFirst("id", Long.class, id -> new Label(id, "old")).inputs("name"));
    assertThat(call("it", "{'id':1,'name':'new'}")).isEqualTo("/new");
  }

  @Test
  void theJdksMutableValuesAreCopiedToo() {
    Meter meter = new Meter();
    meter.place.get().setStreet("High");
    serve(
        new Meters(),
        "spoil",
        t -> t.writes().loadFirst("id", Long.class, id -> meter).inputs("place.city"));
    assertThat(failure("it", "{'id':1,'place':{'city':'Rome'}}")).isEqualTo("Rome High");
    assertThat(failure("it", "{'id':1}")).isEqualTo("Oslo High");
    assertThat(
            meter.place.get().getStreet()
                + meter.last.get().getCity()
                + meter.count
                + meter.flags
                + meter.log)
        .isEqualTo("HighOslo0{}");
  }
}
