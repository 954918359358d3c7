package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.serializer.PropertyFilter;
import com.alibaba.fastjson.support.spring.FastJsonHttpMessageConverter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import java.util.Date;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.gson.GsonAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A tool's result is what the application's own endpoint gives, whichever mapper that uses. */
class WebMapperTest {
  public static class Item {
    private final String itemName = "pen";
    private final int costPrice = 3;
    private final String shelf = "B2";

    public String getItemName() {
      return itemName;
    }

    public int getCostPrice() {
      return costPrice;
    }
  }

  public static class Delivery extends Item {
    @JsonFormat(pattern = "yyyy-MM-dd HH:mm")
    public Date dueAt = new Date(0);
  }

  @RestController
  public static class Items {
    @GetMapping(path = "/item", produces = "application/json")
    public Item item() {
      return new Item();
    }

    @GetMapping(path = "/delivery", produces = "application/json")
    public Delivery delivery() {
      return new Delivery();
    }
  }

  @EnableMcp
  @Import(Items.class)
  @ImportAutoConfiguration(GsonAutoConfiguration.class)
  static class Shop {
    @Bean
    McpConfigurer mcp(Items items) {
      return mcp ->
          mcp.allowAnonymous()
              .noHostIdentity()
              .tool("item", items, "item", t -> t.readOnly().bypassWebGuards())
              .tool("delivery", items, "delivery", t -> t.readOnly().bypassWebGuards());
    }
  }

  @Import(Shop.class)
  static class WithFastjson {
    @Bean
    HttpMessageConverter<Object> fastjson() {
      FastJsonHttpMessageConverter converter = new FastJsonHttpMessageConverter();
      PropertyFilter noCost = (bean, name, value) -> !name.equals("costPrice");
      converter.getFastJsonConfig().setSerializeFilters(noCost);
      return converter;
    }
  }

  private static String agreed(Boot boot, String name) throws Exception {
    String page = boot.mcp.at("/" + name).get().body();
    ObjectMapper json = new ObjectMapper();
    assertThat(json.readTree(boot.mcp.call(name, "{}").text())).isEqualTo(json.readTree(page));
    return page;
  }

  @Test
  void jacksonsNamesAndZoneHold() throws Exception {
    try (Boot boot =
        new Boot(
            Shop.class,
            "spring.jackson.property-naming-strategy=SNAKE_CASE",
            "spring.jackson.time-zone=Asia/Kathmandu")) {
      assertThat(agreed(boot, "delivery")).contains("\"due_at\":\"1970-01-01 05:30\"");
    }
  }

  @Test
  void gsonDecidesWhereItIsPreferred() throws Exception {
    try (Boot boot = new Boot(Shop.class, "spring.mvc.converters.preferred-json-mapper=gson")) {
      assertThat(agreed(boot, "item")).contains("shelf");
    }
  }

  @Test
  void fastjsonsFiltersHold() throws Exception {
    try (Boot boot = new Boot(WithFastjson.class)) {
      assertThat(agreed(boot, "item")).isEqualTo("{\"itemName\":\"pen\"}");
    }
  }
}
