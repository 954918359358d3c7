package com.example.expenses.web;

import javax.ws.rs.ApplicationPath;
import javax.ws.rs.core.Application;

/** Has the server publish the resources. */
@ApplicationPath("api")
public class Api extends Application {}
