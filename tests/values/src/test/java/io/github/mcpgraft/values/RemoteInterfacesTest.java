package io.github.mcpgraft.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import feign.Feign;
import feign.Param;
import feign.RequestLine;
import feign.Response;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;

/** Clients of other services: an interface, and no class of the host's behind it. */
class RemoteInterfacesTest extends Served {
  @TempDir Path directory;

  public interface Stock {
    @RequestLine("GET /stock/{sku}?depot={depot}")
    String level(@Param("sku") String first, @Param("depot") int second);
  }

  public interface CloudStock {
    @GetMapping("/stock/{sku}")
    String level(
        @PathVariable("sku") String first,
        @RequestParam(value = "depot", defaultValue = "4") int second);
  }

  @Test
  void aFeignClientIsNamedByItsAnnotations() {
    Stock stock =
        Feign.builder()
            .client(
                (request, options) ->
                    Response.builder()
                        .request(request)
                        .status(200)
                        .body(request.url(), UTF_8)
                        .build())
            .target(Stock.class, "http://stock.invalid");
    serve(b -> b.readOnlyTools(stock, "level"));

    assertThat(names("level", "")).containsExactly("sku", "depot");
    assertThat(call("level", "{'sku':'A1','depot':2}"))
        .isEqualTo("http://stock.invalid/stock/A1?depot=2");
  }

  @Test
  void soIsOneWithSpringsAnnotations() {
    Object stock =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {CloudStock.class},
            (proxy, method, arguments) -> arguments[0] + "@" + arguments[1]);
    serve(b -> b.readOnlyTools(stock, "level"));

    assertThat(required("level", "")).isEqualTo("sku");
    assertThat(call("level", "{'sku':'A1'}")).isEqualTo("A1@4");
  }

  /** Dubbo generates a class with raw types and no names, and adds interfaces of its own. */
  @Test
  void aDubboStyleStubTakesTypesFromItsInterfaceAndNamesFromTheTeam() throws Exception {
    String source =
        "import java.util.*;"
            + " interface EchoService { Object $echo(Object message); }"
            + " class Line { public int qty; }"
            + " interface Orders { List<Line> total(String customer, List<Line> lines); }"
            + " public class proxy0 implements EchoService, Orders {"
            + " public Object $echo(Object arg0) { return arg0; }"
            + " public List total(String arg0, List arg1) { ((Line) arg1.get(0)).qty += arg0.length(); return arg1; } }";
    Object stub =
        Compiled.load(directory, "proxy0", source, "-g:none").getConstructor().newInstance();

    assertThat(problems(b -> b.readOnlyTools(stub, "total")))
        .contains("has no name that can be recovered");
    serve(stub, "total", t -> t.parameterNames("customer", "lines"));
    assertThat(names("it", "lines")).containsExactly("qty");
    assertThat(call("it", "{'customer':'ann','lines':[{'qty':3}]}")).isEqualTo("[{'qty':6}]");
    assertThat(
            problems(
                b ->
                    b.tool(
                        "it",
                        stub,
                        "total",
                        t -> t.readOnly().parameterNames("customer", "lines").outputs("price"))))
        .contains("Line has no property");
  }
}
