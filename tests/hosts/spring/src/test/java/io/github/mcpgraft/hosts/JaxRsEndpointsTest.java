package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.FileTransfer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import javax.annotation.security.RolesAllowed;
import javax.ws.rs.BeanParam;
import javax.ws.rs.Consumes;
import javax.ws.rs.DefaultValue;
import javax.ws.rs.FormParam;
import javax.ws.rs.GET;
import javax.ws.rs.HeaderParam;
import javax.ws.rs.POST;
import javax.ws.rs.PUT;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.Produces;
import javax.ws.rs.QueryParam;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.SecurityContext;
import org.glassfish.jersey.media.multipart.FormDataContentDisposition;
import org.glassfish.jersey.media.multipart.FormDataParam;
import org.glassfish.jersey.media.multipart.MultiPartFeature;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.filter.RolesAllowedDynamicFeature;
import org.glassfish.jersey.servlet.ServletContainer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.core.userdetails.UserDetailsService;

/** Jersey's endpoints as tools. */
class JaxRsEndpointsTest {
  public static class Range {
    @QueryParam("from")
    @DefaultValue("1")
    int from;
  }

  public static class Parcel {
    public String label;
    public int grams;
  }

  public static class Stops {
    @GET
    @Path("{n}")
    public String stop(@PathParam("id") long id, @PathParam("n") int n) {
      return id + "/" + n;
    }
  }

  @Path("/parcels")
  public static class Parcels {
    @GET
    public String list(
        @QueryParam("tag") List<String> tags,
        @BeanParam Range range,
        @HeaderParam("X-User") String claimed,
        @Context SecurityContext security) {
      return tags + " " + range.from + " " + security.getUserPrincipal().getName();
    }

    @PUT
    @Path("{id: \\d+}")
    @Consumes("application/json")
    @Produces("application/json")
    @RolesAllowed("ADMIN")
    public Parcel put(@PathParam("id") long id, Parcel parcel) {
      parcel.grams += id;
      return parcel;
    }

    @POST
    public String add(@FormParam("label") String label, @QueryParam("dry") boolean dry) {
      return label + " " + dry;
    }

    @POST
    @Path("photo")
    @Consumes("multipart/form-data")
    public String photo(
        @FormDataParam("photo") InputStream photo,
        @FormDataParam("photo") FormDataContentDisposition about,
        @FormDataParam("side") String side)
        throws IOException {
      return about.getFileName() + " " + (char) photo.read() + " " + side;
    }

    @PUT
    @Path("label")
    @Consumes("application/octet-stream")
    @Produces("application/pdf")
    public byte[] label(byte[] scan) {
      return scan;
    }

    @Path("{id}/stops")
    public Stops stops() {
      return new Stops();
    }
  }

  @EnableMcp
  @Import(Security.class)
  static class Application {
    @Bean
    ResourceConfig resources() {
      return new ResourceConfig(
              Parcels.class, RolesAllowedDynamicFeature.class, MultiPartFeature.class)
          .property("jersey.config.server.wadl.disableWadl", true);
    }

    @Bean
    ServletRegistrationBean<ServletContainer> jersey(ResourceConfig resources) {
      return new ServletRegistrationBean<>(new ServletContainer(resources), "/api/*");
    }

    @Bean
    McpConfigurer mcp(UserDetailsService users) {
      return mcp ->
          mcp.runAs(SpringUsers.from(users))
              .applicationDecidesWrites()
              .apiKey("alice", Accounts.keyOf("alice"))
              .apiKey("bob", Accounts.keyOf("bob"))
              .endpoint("list", "GET /api/parcels", ToolBuilder::readOnly)
              .endpoint("put", "PUT /api/parcels/{id}", ToolBuilder::writes)
              .endpoint("add", "POST /api/parcels", ToolBuilder::writes)
              .endpoint("photo", "POST /api/parcels/photo", ToolBuilder::writes)
              .endpoint("label", "PUT /api/parcels/label", ToolBuilder::writes)
              .endpoint("stop", "GET /api/parcels/{id}/stops/{n}", ToolBuilder::readOnly);
    }
  }

  @Test
  void inputsComeFromTheResourceAndItsRolesHold() {
    try (Boot boot = new Boot(Application.class)) {
      Http alice = boot.withKey("alice");
      Http bob = boot.withKey("bob");
      assertThat(bob.call("list", "{\"tag\":[\"a\",\"b\"],\"from\":3}").text())
          .isEqualTo("[a, b] 3 bob");
      assertThat(bob.call("add", "{\"label\":\"箱\",\"dry\":true}").text()).isEqualTo("箱 true");
      assertThat(bob.call("stop", "{\"id\":4,\"n\":2}").text()).isEqualTo("4/2");
      String parcel = "{\"id\":5,\"parcel\":{\"label\":\"a\",\"grams\":10}}";
      assertThat(Rpc.parse(alice.call("put", parcel).text()))
          .isEqualTo(Rpc.parse("{\"label\":\"a\",\"grams\":15}"));
      assertThat(bob.call("put", parcel).text()).startsWith("Access is denied");
      assertThat(bob.call("photo", "{\"photo\":\"data:;name=a.png,x\",\"side\":\"top\"}").text())
          .isEqualTo("a.png x top");
      Http recent = bob.header("MCP-Protocol-Version", "2025-06-18");
      assertThat(
              FileTransfer.download(
                  FileTransfer.link(recent.call("label", "{\"scan\":\"data:,abc\"}").json())))
          .asString()
          .isEqualTo("abc");
      assertThat(bob.post(Rpc.request(1, "tools/list", "{}")).body())
          .contains("\"from\"")
          .doesNotContain("\"put\"", "X-User", "claimed");
    }
  }
}
