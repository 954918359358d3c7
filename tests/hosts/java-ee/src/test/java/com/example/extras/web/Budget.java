package com.example.extras.web;

import javax.annotation.security.RolesAllowed;
import javax.enterprise.context.RequestScoped;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;

/** WildFly, as it comes, does not enforce the annotation on a resource. */
@Path("budget")
@RequestScoped
public class Budget {
  @GET
  @Produces("text/plain")
  @RolesAllowed("manager")
  public String read() {
    return "9000 euros";
  }
}
